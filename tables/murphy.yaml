# yaml-language-server: $schema=../fumbles/table.schema.json
format: 1
title: Murphy's Law
summary: a house rule by action, for a skirmish wargame
credit: >-
  A house rule, by an unknown author, for an unnamed science-fiction skirmish wargame.

notes:
  - >-
    This applies when a unit rolls a 1 for an action or a test. There is no fumble die: the
    action alone gives the result.
  - A jam belongs to one weapon, so the unit's others still work.
  - A Reeling foe that rallies has snapped out of it, and is no longer Reeling.

roles: {who: the unit, target: [the defender, the target]}
trigger: {die: skill, range: 1}

inputs:
  action:
    choices: [ranged, repair, close-combat, armour-penetration, feat]
    aliases:
      shoot: ranged
      shooting: ranged
      fix: repair
      melee: close-combat
      armor-penetration: armour-penetration
      pen: armour-penetration
  defender-fumbled:
    fact: The defender also rolled a 1
    says: [If both roll 1, If only the unit rolls 1]
  reeling:
    fact: The target is Reeling
    says: [If Reeling, If not Reeling]
    of: target
  skill:
    dice: The die of the test
    default: d8
    ruling: The test is on a d8, unless you give the unit another skill die.
    keep: yes
  reeling-die:
    dice: The die that the target would now roll for its Reeling check
    default: d8
    ruling: The Reeling die is a d8, as for a soldier not yet Reeling, unless you give another.
    of: target

weapons:
  ranged: [gun, pistol, rifle, carbine, shotgun, blaster, laser]
  close-combat: [knife, sword, bayonet, club, fist]

columns:
  - when: {action: ranged}
    result: jam
    needs: [no-wrecked]

  - when: {action: repair}
    trigger: none  # A repair is the sequel to a fumble, and not one itself.
    needs: [jammed]
    die: skill
    rows:
      1: wrecked
      2+: fixed

  - when: {action: close-combat}
    result: whiff

  - when: {action: armour-penetration}
    result: glancing

  - when: {action: feat}
    result: failed

results:
  jam:
    title: Weapon jams
    text: >-
      The unit's weapon is installing an update, and is useless until fixed. Fixing takes an
      Action (half an Impulse) and a Skill check: 2+ fixes it, 1 wrecks it. Several 1s in a
      volley are one jam.
    kind: broken
    effect: {name: jammed, on: weapon, ends-when: repaired}

  fixed:
    title: Weapon fixed
    text: The unit spends the Action turning it off and on again, and it works.
    ends: jammed

  wrecked:
    title: Weapon wrecked
    text: >-
      The unit spends the Action and has three screws left over. The weapon is lost for this
      battle.
    kind: broken
    ends: jammed
    effect: {name: wrecked, on: weapon, until: fight}

  whiff:
    title: Attack fails
    clauses:
      - text: The unit finds the only puddle.
        kind: lost-action
      - if: [no-defender-fumbled]
        text: >-
          The defender may break off with no follow-up attack, or counter-attack without
          taking a Done marker, even if Done.
        kind: opening
      - if: [defender-fumbled]
        text: The defender cannot break off or counter.
      - if: [reeling]
        text: The foe rallies and may remove a Done marker.
        ends: {name: reeling, on: target}
        ruling: That holds whatever the defender rolled.

  glancing:
    title: Glancing hit
    text: >-
      The shot mostly hits a hat. It still counts, but the target makes the Reeling check one
      Factor higher, with a [[Reeling die]].
    ruling: Factors run d4, d6, d8, d10, d12, d20, and stop there.
    kind: penalty
    rolls:
      - label: Reeling die
        step: reeling-die
        ladder: [d4, d6, d8, d10, d12, d20]

  failed:
    title: Feat fails
    text: >-
      The unit pushes where it says pull. A 1 always fails, so even a door that opens on 2+
      stays shut.
    kind: lost-action

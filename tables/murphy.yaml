# yaml-language-server: $schema=../fumbles/table.schema.json
format: 1
title: Murphy's Law
credit: >-
  A house rule for a science-fiction skirmish wargame. Neither its author nor the game is
  named.

notes:
  - >-
    This applies when a unit rolls a 1 for an action or a test. There is no fumble die: the
    action alone gives the result.
  - >-
    A jam belongs to a weapon. In a tracked fight, give each of a unit's weapons its own
    name, such as @Bran/pistol.
  - >-
    For the odds of shooting, the number of attacks is the rate of fire.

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
  reeling:
    fact: The target is Reeling
  skill:
    dice: The die of the test
    default: d8
    ruling: The test is on a d8 unless skill= gives another die.
  reeling-die:
    dice: The die that the target would now roll for its Reeling check
    default: d8
    ruling: The Reeling die starts as a d8 unless reeling-die= gives another.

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
      The weapon is useless until fixed. Several 1s in one volley (ROF 2 or more) are one
      jam. Its owner can spend an Action (half an Impulse) on a Skill check to repair it:
      2+ fixes it, and 1 wrecks it.
    kind: broken
    effect:
      name: jammed
      until: cleared
      note: a repair ends it

  fixed:
    title: Weapon fixed
    text: The Action is spent, and the weapon works again.
    ends: jammed

  wrecked:
    title: Weapon wrecked
    text: The Action is spent, and the weapon is lost for this battle.
    kind: broken
    ends: jammed
    effect: {name: wrecked, until: fight}

  whiff:
    title: Attack fails
    clauses:
      - text: The attack fails.
        kind: lost-action
      - if: [no-defender-fumbled]
        text: >-
          The defender may choose one: break off without suffering a follow-up attack, or
          counter-attack without taking a Done marker, even if already Done.
        kind: opening
      - if: [defender-fumbled]
        text: The defender also rolled a 1, and gets neither the break-off nor the counter.
      - if: [reeling]
        text: >-
          The target snaps out of Reeling and may remove one Done marker, whatever the
          defender rolled.

  glancing:
    title: Glancing hit
    text: >-
      Still a hit, but the target makes its Reeling check with its die one Factor higher.
      For a standard soldier who is not already Reeling, a d8 becomes a d10.
    ruling: Factors run d4, d6, d8, d10, d12, d20, and stop there.
    kind: penalty
    rolls:
      - label: Reeling die
        step: reeling-die
        ladder: [d4, d6, d8, d10, d12, d20]

  failed:
    title: Feat fails
    text: The feat fails, always. Even a door that opens on 2+ stays shut.
    kind: lost-action

# yaml-language-server: $schema=../fumbles/table.schema.json
format: 1
title: Swords & Wizardry
summary: a house rule with one small chart
credit: >-
  A house rule for Swords & Wizardry Complete, by an unknown author, adapted from
  Jimm Johnson's Planet Eris house rules.

notes:
  - >-
    Roll when a character or a monster makes an attack roll of a natural 1. That attack
    misses, whatever the bonuses.
  - >-
    The author warns that fumbles fall hardest on those with several attacks a round, and
    lets the GM soften the result for them. The lost attack is one example of that.
  - >-
    Different effects add up. Ruling: the same effect again only renews it, but lost
    attacks stack.

roles: {who: the attacker, target: the opponent, ally: a nearby ally}
trigger: {die: d20, range: 1}

inputs:
  option:
    choices: [standard, multi]
    default: standard
  weapon:
    fact: The attacker wields a weapon
    says: [With a weapon, With no weapon]
    aliases: {armed: weapon, missile: weapon, unarmed: no-weapon}
    usual: yes
  spare:
    fact: Another weapon is at hand, or is handed over
    says: [With a spare, With no spare]
  ally:
    names: An ally is nearby
    says: [With an ally nearby, With no ally nearby]
    from: allies
    usual: yes
  damage:
    dice: The attack's damage, with its usual bonuses
    keep: yes
    of: weapon

weapons:
  missile: [bow, longbow, shortbow, crossbow, sling, javelin, dart]
  armed: [sword, longsword, shortsword, greatsword, rapier, scimitar, dagger, knife, axe, battleaxe,
    greataxe, handaxe, mace, club, hammer, warhammer, maul, flail, morningstar, staff, quarterstaff,
    spear, pike, lance, halberd, glaive, trident, whip]
  unarmed: [bite, claw, claws, talons, horns, gore, hooves, tail, tentacle, sting, slam, fist,
    fists, punch, kick]

columns:
  - when: {option: standard}
    assume: [weapon]
    die: d6
    rows: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6}

  - when: {option: multi}
    title: several attacks (optional)
    result: multi
    ruling: For those with several attacks a round, this replaces the d6.
    softer: yes

results:
  1:
    title: Weapon dropped
    clauses:
      - if: [weapon, no-spare]
        text: The attacker is disarmed, and spends next round getting this weapon or another.
        kind: [dropped, lost-action]
        effect: {name: disarmed, on: weapon, until: next-round, fades: yes, implies: [no-weapon]}
      - if: [weapon, spare]
        text: Another is at hand, so no round is lost.
        kind: dropped
      - if: [no-weapon]
        text: No weapon to drop.
        as: multi
        ruling: yes

  2:
    title: Strain
    text: >-
      The attacker pulls a muscle, and is at -1 on attack and damage rolls only, for the whole
      combat.
    kind: penalty
    effect:
      name: strained
      until: fight
      totals: {attack: -1, damage: -1}

  3:
    title: Vision blocked
    text: >-
      With a helm askew or blood in the eyes, the attacker is at -2 on attack rolls until a
      round is spent clearing it.
    kind: penalty
    effect:
      name: vision-blocked
      ends-when: a round is spent clearing it
      totals: {attack: -2}

  4:
    title: Fall
    text: >-
      The attacker falls. They spend next round dodging and getting up, or else fight from the
      ground at a penalty that the GM sets.
    kind: [prone, lost-action]
    effect: {name: prone, ends-when: back on their feet, fades: yes}

  5:
    title: Off balance
    text: >-
      The opponent gets +1 on the next roll to hit the attacker, if that roll comes by the
      end of next round.
    kind: opening
    effect:
      name: off-balance
      until: next-round
      per: target
      note: the opponent's next roll is at +1 to hit

  6:
    title: Wild blow
    clauses:
      - if: [ally]
        text: A nearby ally takes [[half damage]] damage.
        ruling: A random ally is hit, with no roll. Bonuses count; round down, to at least 1.
        kind: stray-hit
        rolls:
          - {label: ally, pick: ally}
          - {label: half damage, dice: damage, half: yes, otherwise: half}
      - if: [no-ally]
        text: The attacker takes [[half damage]] damage.
        ruling: There is no roll to hit. Bonuses count; round down, to at least 1.
        kind: self-harm
        rolls:
          - {label: half damage, dice: damage, half: yes, otherwise: half}

  multi:
    title: Lost attack
    text: The attacker loses one of next round's attacks.
    kind: lost-action
    effect: {name: lost-attack, until: next-round, stacks: yes}

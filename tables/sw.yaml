# yaml-language-server: $schema=../fumbles/table.schema.json
format: 1
title: Swords & Wizardry
credit: >-
  A house rule for Swords & Wizardry Complete, by an unknown author, adapted from
  Jimm Johnson's Planet Eris house rules.

notes:
  - >-
    Roll when a character or a monster makes an attack roll of a natural 1. That attack
    misses, whatever the bonuses.
  - >-
    The author warns that fumbles fall hardest on those with several attacks a round, and
    lets the GM soften the result for them. The word multi asks for one example of that.
  - >-
    Different effects add up. (ruling) The same effect again only renews it, but lost
    attacks stack.

trigger: {die: d20, range: 1}

inputs:
  option:
    choices: [standard, multi]
    default: standard
  weapon:
    fact: The attacker wields a weapon
    usual: yes
  spare:
    fact: Another weapon is at hand, or is handed over
  ally:
    names: An ally is nearby
    usual: yes
  damage:
    dice: The attack's damage, with its usual bonuses

columns:
  - when: {option: standard}
    assume: [weapon]
    die: d6
    rows: {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6}

  - when: {option: multi}
    title: multi (optional rule)
    result: multi
    ruling: For those with several attacks a round, this replaces the d6.

results:
  1:
    title: Weapon dropped
    clauses:
      - if: [weapon, no-spare]
        text: Dropped or disarmed. Next round goes on getting this weapon or another.
        kind: dropped
        effect:
          name: disarmed
          until: next-round
          note: spends a round getting a weapon
      - if: [weapon, spare]
        text: Dropped, but another is at hand or handed over. No round is lost.
        kind: dropped
      - if: [no-weapon]
        text: There is no weapon to drop.
        as: multi
        ruling: yes

  2:
    title: Strain
    text: >-
      A minor injury: -1 on attack and damage rolls, and on no other roll, for the whole
      combat.
    kind: penalty
    effect:
      name: strained
      until: fight
      totals: {attack: -1, damage: -1}

  3:
    title: Vision blocked
    text: >-
      A helm knocked askew, or blood in the eyes: -2 on attack rolls until a round is spent
      clearing it.
    kind: penalty
    effect:
      name: vision-blocked
      until: cleared
      totals: {attack: -2}
      note: takes a round to clear

  4:
    title: Fall
    text: >-
      The attacker falls. Next round goes on getting up while dodging, unless they would
      rather fight lying down, at a penalty that the GM sets.
    kind: prone
    effect: {name: prone, until: cleared}

  5:
    title: Off balance
    text: >-
      The opponent gets +1 to hit the attacker on its next roll only, if that comes by the
      end of next round.
    kind: opening
    effect:
      name: off-balance
      until: next-round
      per: target
      note: that opponent's next roll is at +1 to hit

  6:
    title: Wild blow
    clauses:
      - if: [ally]
        text: A nearby ally takes half damage.
        ruling: >-
          A random ally, with no roll to hit. Halve the damage with its bonuses, round down,
          at least 1.
        kind: stray-hit
        rolls:
          - {label: ally, pick: ally}
          - {label: half damage, dice: damage, half: yes}
      - if: [no-ally]
        text: The attacker takes half damage.
        ruling: No roll to hit. Halve the damage with its bonuses, round down, at least 1.
        kind: self-harm
        rolls:
          - {label: half damage, dice: damage, half: yes}

  multi:
    title: Lost attack
    text: One of next round's attacks is lost.
    kind: lost-action
    effect: {name: lost-attack, until: next-round, stacks: yes}

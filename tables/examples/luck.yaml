# yaml-language-server: $schema=../../fumbles/table.schema.json
# Each kind of armour rolls its own die on the same rows.
# Change any of it. Dice in [[ ]] are rolled for you, and an effect is tracked in a fight.
# 'told: yes' says that the text tells how long an effect lasts. Without it, a sentence is added.
format: 1
title: Luck and armour
summary: for old-school games, where armour sets the die
credit: An example that comes with fumble.

notes:
  - On a natural 1, roll the die for the attacker's armour, and subtract their Luck modifier.
  - Low is kind. Only the heavily armoured or the unlucky reach the worst rows.

roles: {who: the attacker, target: the target}
modifier: -luck

inputs:
  armour:
    choices: [bare, light, medium, heavy]
    keep: yes
  luck:
    number: The attacker's Luck modifier
    default: 0
    keep: yes
    of: who
  damage:
    dice: The attacker's damage
    keep: yes
    of: weapon
  steady:
    fact: The Luck roll succeeds
    says: [On a success, On a failure]

columns:
  - {when: {armour: bare}, die: d4}
  - {when: {armour: light}, die: d6}
  - {when: {armour: medium}, die: d10}
  - {when: {armour: heavy}, die: d12}

rows:
  0 or less:
    title: Meant to do that
    text: The attacker turns the miss into a feint, and gets +1 on their next attack.
    kind: harmless
    effect: {name: poised, until: next-attack, totals: {attack: 1}}
    told: yes
  1-2:
    title: Fresh air
    text: The attacker misses by a yard, and everyone sees it.
    kind: harmless
  3:
    title: Overreach
    text: The target gets +2 to hit until the attacker's next turn.
    kind: opening
    effect: {name: overreached, until: turn-start, per: target}
    told: yes
  4:
    title: Loose stone
    clauses:
      - rolls: {label: Luck roll, dice: d20+luck, pass: 11+, sets: steady}
      - if: steady
        text: The attacker hops, skips and stays up.
      - if: no-steady
        text: The attacker goes down with a clatter.
        kind: prone
        effect: {name: prone, ends-when: back on their feet, fades: yes}
  5:
    title: Butterfingers
    text: The attacker's weapon skids [[1d6+2]] feet across the floor.
    kind: dropped
    effect: {name: disarmed, on: weapon, ends-when: picked up, fades: yes}
  6-7:
    title: Winded
    text: The attacker is at -2 to hit for [[1d4]] rounds.
    kind: penalty
    effect: {name: winded, rounds: 1d4, totals: {attack: -2}}
  8:
    title: Helmet spins
    text: The attacker sees only padding, and spends their next turn putting that right.
    kind: lost-action
    effect: {name: blinded, until: turn-end}
    told: yes
  9-10:
    title: Rivet pops
    text: A plate swings loose. The attacker's armour class is 1 worse until it is mended.
    kind: broken
    effect: {name: loose-plate, until: mended, stacks: yes, totals: {armour: -1}}
    told: yes
  11:
    title: Own shin
    text: The blow glances back, and the attacker takes [[harm]] damage.
    kind: self-harm
    rolls: {label: harm, dice: damage, half: yes, otherwise: half}
  12+:
    title: Heap of ironmongery
    text: The attacker topples, takes [[1d4]] damage, and spends next round getting up.
    kind: [prone, self-harm, lost-action]
    effect: {name: prone, until: next-round}

# yaml-language-server: $schema=../../fumbles/table.schema.json
# The trigger sets the chance of a fumble by skill. The last two rows lead to more rolls.
# Change any of it. Dice in [[ ]] are rolled for you, and an effect is tracked in a fight.
# 'told: yes' says that the text tells how long an effect lasts. Without it, a sentence is added.
format: 1
title: Percentile fumbles
summary: for games that roll under a skill on a d100
credit: An example that comes with fumble.

notes:
  - The better the skill, the rarer the fumble. High rolls on this table are the worst.

roles: {who: the attacker, target: the target, ally: a companion}
die: d100
trigger:
  die: d100
  by: skill
  range: {1-24: 95-100, 25-49: 97-100, 50-74: 98-100, 75-99: 99-100, 100+: 100}

inputs:
  skill:
    number: The attacker's weapon skill, in per cent
    default: 50
    keep: yes
  damage:
    dice: The attacker's damage
    keep: yes
    of: weapon
  ally:
    names: A companion is within reach
    says: [With a companion in reach, With no companion in reach]
    from: allies
    usual: yes
  held:
    fact: The skill roll succeeds
    says: [On a success, On a failure]

rows:
  1-20:
    title: Clumsy recovery
    text: The attacker acts last next round.
    kind: penalty
    effect: {name: slow, until: next-round}
  21-35:
    title: Guard down
    text: The attacker cannot parry until the end of their next turn.
    kind: opening
    effect: {name: unguarded, until: turn-end}
    told: yes
  36-48:
    title: Sweat in the eyes
    text: The attacker is at -20% to hit for [[1d3]] rounds.
    kind: penalty
    effect: {name: blinking, rounds: 1d3, totals: {skill: -20}}
  49-60:
    title: Slippery grip
    clauses:
      - rolls: {label: Skill roll, dice: d100, pass: skill or less, sets: held}
      - if: held
        text: The attacker juggles the weapon, and keeps it.
      - if: no-held
        text: The attacker's weapon lands [[1d4]] paces away.
        kind: dropped
        effect: {name: disarmed, on: weapon, ends-when: picked up, fades: yes}
  61-70:
    title: Sprawled
    text: The attacker trips, and spends next round getting up.
    kind: [prone, lost-action]
    effect: {name: prone, until: next-round}
  71-78:
    title: Buckle bursts
    text: The attacker's armour hangs open, and stops 1 less damage until it is mended.
    kind: broken
    effect: {name: loose-armour, until: mended, totals: {armour: -1}}
    told: yes
  79-85:
    title: Weapon cracked
    text: The attacker's weapon does 2 less damage until it is mended.
    kind: broken
    effect: {name: cracked, on: weapon, until: mended, totals: {damage: -2}}
    told: yes
  86-91:
    title: Wild swing
    clauses:
      - if: ally
        text: The attacker hits a companion for [[harm]] damage.
        kind: stray-hit
        rolls:
          - {label: ally, pick: ally}
          - {label: harm, dice: damage, otherwise: the usual}
      - if: no-ally
        text: The attacker spins right round, and the target may strike once, for free.
        kind: opening
  92-97:
    title: Hurt
    text: The attacker comes off worse than the target.
    table: injuries
  98-100:
    title: One thing after another
    text: Roll twice more. Reroll any 98-100.
    again: 2
    skip: 98-100
    told: yes

subtables:
  injuries:
    die: d6
    rows:
      1-3:
        title: Skinned knuckles
        text: The attacker takes [[1d3]] damage, whatever the armour.
        kind: self-harm
      4-5:
        title: Turned ankle
        text: The attacker moves at half speed for 2 hours.
        kind: penalty
        effect: {name: limping, lasts: 2 hours}
        told: yes
      6:
        title: Torn shoulder
        text: The attacker takes [[1d6]] damage, and is at -10% to hit until it is mended.
        kind: [self-harm, penalty]
        effect: {name: torn-shoulder, until: mended, totals: {skill: -10}}
        told: yes

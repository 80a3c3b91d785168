# yaml-language-server: $schema=../../fumbles/table.schema.json
# Each row names a result for each column. The results below say what happens.
# Change any of it. Dice in [[ ]] are rolled for you, and an effect is tracked in a fight.
# 'told: yes' says that the text tells how long an effect lasts. Without it, a sentence is added.
format: 1
title: Heroic fumbles
summary: for any d20 fantasy game, by kind of attack
credit: An example that comes with fumble.

notes:
  - On an attack roll of a natural 1, roll a d20 in the column for that kind of attack.
  - Low is bad. Half of all rolls cost little or nothing, and a 20 turns out well.
  - A save is a d20 plus the attacker's save bonus, against 12.

roles: {who: the attacker, target: the target, ally: an ally}
die: d20

inputs:
  attack:
    choices: [melee, ranged, spell, natural]
    aliases: {claws: natural, claw: natural, bite: natural, bites: natural}
    of: weapon
  save:
    number: The attacker's bonus to saving throws
    default: 0
    keep: yes
    of: who
  damage:
    dice: The attacker's damage
    keep: yes
    of: weapon
  magic:
    fact: The attacker's weapon is magical
    says: [With a magic weapon, With an ordinary weapon]
    keep: yes
    of: weapon
  ally:
    names: An ally is in harm's way
    says: [With an ally in the way, With no ally in the way]
    from: allies
    usual: yes
  saved:
    fact: The save succeeds
    says: [On a success, On a failure]

weapons:
  melee: [sword, dagger, axe, mace, club, hammer, staff, spear]
  ranged: [bow, crossbow, sling, javelin, dart]
  spell: [wand]
  natural: [fist, horns, tail]

columns:
  - when: {attack: melee}
  - when: {attack: ranged}
  - when: {attack: spell}
  - when: {attack: natural}
    title: claws and bites

rows:
  #       melee      ranged     spell        natural
  1:     [notched,   warped,    backlash,    cracked]
  2:     [gashed,    gashed,    scorched,    torn]
  3:     stray
  4-5:   [footing,   footing,   tongue-tied, footing]
  6-7:   [flung,     spilled,   dazzled,     snagged]
  8-9:   [jarred,    jarred,    drained,     mouthful]
  10-12: exposed
  13-19: miss
  20:    lucky

results:
  notched:
    title: Notched edge
    clauses:
      - if: no-magic
        text: The attacker's weapon bites stone, and does 1 less damage until a smith mends it.
        kind: broken
        effect: {name: notched, on: weapon, until: mended, totals: {damage: -1}}
        told: yes
      - if: magic
        text: The blade rings on stone, and stays whole.
        as: jarred

  warped:
    title: Warped weapon
    clauses:
      - if: no-magic
        text: Something cracks, and the attacker is at -1 to hit until the weapon is mended.
        kind: broken
        effect: {name: warped, on: weapon, until: mended, totals: {attack: -1}}
        told: yes
      - if: magic
        text: The weapon bucks, and stays whole.
        as: jarred

  backlash:
    title: Backlash
    clauses:
      - rolls: {label: Will save, dice: d20+save, pass: 12+, sets: saved}
      - if: saved
        text: The attacker wrestles the spell down, and takes [[1d4]] damage.
        kind: self-harm
      - if: no-saved
        text: The spell turns inward. The attacker takes [[2d4]] damage, and loses the next turn.
        kind: [self-harm, lost-action]
        effect: {name: stunned, until: turn-end}
        told: yes

  gashed:
    title: Gashed
    text: The attacker's hand slips onto something sharp.
    kind: self-harm
    effect:
      name: bleeding
      rounds: 2
      stacks: yes
      each-round: The attacker loses [[1d4]] hit points.

  scorched:
    title: Sleeves on fire
    text: The spell catches in the attacker's clothes. Beating it out takes an action.
    kind: self-harm
    effect:
      name: burning
      rounds: 3
      each-round: The attacker takes [[1d4]] fire damage.

  stray:
    title: Wrong target
    clauses:
      - if: ally
        text: The attack goes wide and clips an ally, who takes [[harm]] damage.
        kind: stray-hit
        rolls:
          - {label: ally, pick: ally}
          - {label: harm, dice: damage, half: yes, otherwise: half}
      - if: no-ally
        as: exposed

  footing:
    title: Bad footing
    clauses:
      - rolls: {label: Reflex save, dice: d20+save, pass: 12+, sets: saved}
      - if: saved
        text: The attacker teeters, and stays up.
      - if: no-saved
        text: The attacker lands flat on the ground.
        kind: prone
        effect: {name: prone, ends-when: back on their feet, fades: yes}

  tongue-tied:
    title: Tongue-tied
    clauses:
      - rolls: {label: Will save, dice: d20+save, pass: 12+, sets: saved}
      - if: saved
        text: The attacker coughs up a puff of coloured smoke, and carries on.
      - if: no-saved
        text: The attacker speaks backwards, and can cast no spoken spell on their next turn.
        kind: lost-action
        effect: {name: tongue-tied, until: turn-end}
        told: yes

  flung:
    title: Weapon flung
    text: The attacker's weapon flies [[1d3*5]] feet away.
    kind: dropped
    effect: {name: disarmed, on: weapon, ends-when: picked up, fades: yes}

  spilled:
    title: Ammunition spilled
    text: The attacker scatters [[1d6+1]] pieces of ammunition. Gathering them takes an action.
    kind: dropped

  dazzled:
    title: Dazzled
    text: The spell flares in the attacker's face, for -2 to hit for [[1d3]] rounds.
    kind: penalty
    effect: {name: dazzled, rounds: 1d3, totals: {attack: -2}}

  jarred:
    title: Jarred arm
    text: The attacker's arm goes numb, for -2 to hit for [[1d3]] rounds.
    kind: penalty
    effect: {name: numb, rounds: 1d3, totals: {attack: -2}}

  drained:
    title: Drained
    text: The attacker's spells do 2 less damage for [[1d3]] rounds.
    kind: penalty
    effect: {name: drained, rounds: 1d3, totals: {damage: -2}}

  cracked:
    title: Cracked
    text: A tooth or a claw meets stone. The attacker does 1 less damage for [[1d4]] days.
    kind: broken
    effect: {name: cracked, lasts: 1d4 days, totals: {damage: -1}}

  torn:
    title: Torn
    text: The attacker finds the one sharp edge in reach.
    kind: self-harm
    effect:
      name: bleeding
      rounds: 2
      stacks: yes
      each-round: The attacker loses [[1d4]] hit points.

  snagged:
    title: Snagged
    text: A claw or a fang catches fast. The attacker cannot move away, and is at -2 to hit.
    kind: penalty
    effect: {name: snagged, save: {dice: d20+save, pass: 12+}, totals: {attack: -2}}

  mouthful:
    title: Mouthful
    text: The attacker comes up spitting dirt, and is at -2 on their next attack.
    kind: penalty
    effect: {name: spluttering, until: next-attack, totals: {attack: -2}}
    told: yes

  exposed:
    title: Wide open
    text: The target sees an opening, and gets +2 to hit until the attacker's next turn.
    kind: opening
    effect: {name: exposed, until: turn-start, per: target}
    told: yes

  miss:
    title: Only a miss
    text: The attacker loses nothing but a little dignity.
    kind: harmless

  lucky:
    title: Happy accident
    text: The blunder is so odd that the target is thrown, and is at -2 on their next attack.
    kind: harmless
    effect: {name: baffled, on: target, until: next-attack, totals: {attack: -2}}
    told: yes

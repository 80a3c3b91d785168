# yaml-language-server: $schema=../fumbles/table.schema.json
format: 1
title: Wall
credit: Daniel S. Wall's fumble matrix for first-edition D&D.

notes:
  - >-
    On an attack roll of a natural 1, the player rolls a d20 in the column that fits best.
    The columns differ in mercy on purpose: a shot at a lone target is safest, and a general
    melee is worst.
  - >-
    The attacker made the fumbled attack, and the target is whom it was aimed at.
  - >-
    An ally is anyone actively helping the attacker. A bystander counts only if attacking
    the same opponent.
  - >-
    An enemy is the target, those clearly on its side, and anyone fighting the attacker's
    side.
  - >-
    Wall gives B, J and K a second outcome without saying when it applies. Our reading is
    that it applies where the first is impossible.
  - >-
    For A, B and C, the GM compares the roll to hit with armour class.
  - >-
    Different effects add up. (ruling) The same effect again only renews it, but lost
    attacks stack.

trigger: {die: d20, range: 1}
die: d20

inputs:
  attack:
    choices: [missile, armed, unarmed]
  situation:
    choices: [isolated, crowded]
    aliases: {one-on-one: isolated}
  weapon:
    fact: The attacker wields a weapon
    usual: yes
  shield:
    fact: The attacker holds a shield
    usual: yes
  item:
    fact: The attacker carries equipment that could fall
    usual: yes
  magic:
    fact: The weapon is magical
  thrown:
    fact: The missile is thrown, not shot
  precarious:
    fact: The attacker's footing is precarious
  hiding:
    fact: The attacker is hiding in shadows or moving silently
  ally:
    names: An ally is within reach
    usual: yes
  enemy:
    names: An enemy other than the target is within reach
    usual: yes
  near:
    names: Someone else is near the target or the line of fire
    usual: yes
  damage:
    dice: The attack's damage, with the bonuses that the result allows

columns:
  - when: {attack: missile, situation: isolated}
    title: isolated target
    short: mi
    assume: [weapon]
  - when: {attack: missile, situation: crowded}
    short: mc
    assume: [weapon]
  - when: {attack: armed, situation: isolated}
    title: one-on-one
    short: ai
    assume: [weapon]
  - when: {attack: armed, situation: crowded}
    short: ac
    assume: [weapon]
  - when: {attack: unarmed, situation: isolated}
    title: one-on-one
    short: ui
    assume: [no-weapon]
    usual: [no-shield]
  - when: {attack: unarmed, situation: crowded}
    short: uc
    assume: [no-weapon]
    usual: [no-shield]

# The two crowded melee columns really are equal.
rows:
  #    mi mc ai ac ui uc
  1:  [A, A, A, A, A, A]
  2:  [P, C, C, C, P, C]
  3:  [P, B, P, B, P, B]
  4:  [P, C, P, C, P, C]
  5:  [D, D, D, D, D, D]
  6:  [P, C, E, E, E, E]
  7:  [P, C, P, E, P, E]
  8:  [P, C, I, F, P, F]
  9:  [H, H, G, G, G, G]
  10: [P, P, G, G, G, G]
  11: [I, I, I, I, I, I]
  12: [P, P, I, I, I, I]
  13: [P, P, J, J, J, J]
  14: [K, K, K, K, K, K]
  15: [P, P, K, K, K, K]
  16: [P, P, N, L, N, L]
  17: [M, M, N, L, N, L]
  18: [N, N, N, N, N, N]
  19: [P, P, N, N, N, N]
  20: [O, O, O, O, O, O]

results:
  A:
    title: Hit self
    text: >-
      Roll to hit against the attacker's own armour class, without its Dexterity bonus. Only
      Strength and weapon bonuses count, to hit and for damage; skill and technique do not.
    kind: self-harm
    rolls:
      - {label: to hit, dice: d20}
      - {label: damage, dice: damage}

  B:
    title: Hit ally
    clauses:
      - if: [ally]
        text: An ally is hit.
        ruling: A random ally, for full damage. Roll to hit with Strength and weapon bonuses.
        kind: stray-hit
        rolls:
          - {label: ally, pick: ally}
          - {label: to hit, dice: d20}
          - {label: damage, dice: damage}
      - if: [no-ally]
        as: L

  C:
    title: Hit wrong target
    clauses:
      - if: [near]
        text: >-
          An ally, enemy or bystander, picked at random by nearness to the target or the line
          of fire. Roll to hit with Strength and weapon bonuses.
        kind: stray-hit
        rolls:
          - {label: who, pick: near}
          - {label: to hit, dice: d20}
          - {label: damage, dice: damage}
      - if: [no-near]
        text: Nobody else is near, so nothing happens.
        ruling: yes

  D:
    title: Lose next attack
    text: >-
      The next attack is lost, if the attacker stays in melee or keeps shooting until it is
      due. Turning to something else voids this, but wastes at least one action.
    kind: lost-action
    effect: {name: lost-attack, until: cleared, stacks: yes}

  E:
    title: Leave opening
    text: The target may strike the attacker once, for free.
    kind: opening

  F:
    title: Get in the way
    clauses:
      - if: [ally]
        text: The target may strike one of the attacker's allies once, for free.
        kind: opening
      - if: [no-ally]
        text: There is no ally to hinder, so nothing happens.
        ruling: yes

  G:
    title: Fall down
    text: The attacker falls.
    kind: prone
    effect: {name: prone, until: cleared}

  H:
    title: Slip
    clauses:
      - if: [precarious]
        text: The attacker falls.
        kind: prone
        effect: {name: prone, until: cleared}
      - if: [hiding]
        text: Hide in shadows and move silently are both lost.
        kind: penalty
        effect: {name: revealed, until: cleared}
      - if: [no-precarious, no-hiding]
        text: Nothing comes of it.

  I:
    title: Drop weapon
    clauses:
      - if: [weapon]
        text: The weapon falls.
        kind: dropped
        effect: {name: disarmed, until: cleared}
      - if: [no-weapon]
        text: There is no weapon to drop.
        as: D
        ruling: yes

  J:
    title: Drop shield
    clauses:
      - if: [shield]
        text: The shield falls to the ground.
        kind: dropped
        effect: {name: shield-dropped, until: cleared, implies: [no-shield]}
      - if: [no-shield]
        as: I

  K:
    title: Drop item
    clauses:
      - if: [item]
        text: A piece of equipment falls.
        kind: dropped
        effect: {name: item-dropped, until: cleared}
      - if: [no-item]
        as: I

  L:
    title: Other enemy's free attack
    clauses:
      - if: [enemy]
        text: An enemy other than the target may strike the attacker once, for free.
        kind: opening
      - if: [no-enemy]
        text: There is no other enemy, so nothing happens.
        ruling: yes

  M:
    title: Snap bowstring
    clauses:
      - if: [no-thrown]
        text: The string snaps.
        kind: broken
        effect: {name: string-snapped, until: cleared}
      - if: [thrown]
        text: There is no string to snap.
        as: I
        ruling: yes

  N:
    title: Break weapon
    clauses:
      - if: [weapon, no-magic]
        text: The weapon breaks.
        kind: broken
        effect: {name: weapon-broken, until: cleared}
      - if: [weapon, magic]
        text: Magic keeps it whole.
        as: I
      - if: [no-weapon]
        text: There is no weapon to break.
        as: D
        ruling: yes

  O:
    title: Trivial injury
    text: The attacker loses 1 hit point.
    kind: self-harm

  P:
    title: Never mind
    text: Nothing more happens.

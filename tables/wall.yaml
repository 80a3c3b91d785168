# yaml-language-server: $schema=../fumbles/table.schema.json
format: 1
title: Wall
summary: a house rule by kind of attack, alone or in a crowd
credit: Daniel S. Wall's fumble matrix for first-edition D&D.

notes:
  - >-
    On an attack roll of a natural 1, the player rolls a d20 in the column that fits best.
    The columns differ in mercy on purpose: a shot at a lone target is safest, and a general
    melee is worst. In a crowded column, someone else is taken to be near.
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
    For A, B and C, the GM compares the roll to hit with armour class. C may strike an ally,
    an enemy or a bystander, picked at random: the nearer they are to the target or the line
    of fire, the likelier.
  - >-
    Different effects add up. Ruling: the same effect again only renews it, but lost
    attacks stack.

roles:
  who: the attacker
  target: the target
  ally: an ally
  enemy: another enemy

trigger: {die: d20, range: 1}
die: d20

inputs:
  attack:
    choices: [missile, armed, unarmed]
    of: weapon
  situation:
    choices: [isolated, crowded]
    aliases: {one-on-one: isolated}
  weapon:
    fact: The attacker wields a weapon
    says: [With a weapon, With no weapon]
    usual: yes
  shield:
    fact: The attacker holds a shield
    says: [With a shield, With no shield]
    usual: yes
    keep: yes
  item:
    fact: The attacker carries equipment that could fall
    says: [With a loose item, With no loose item]
    usual: yes
    keep: yes
  magic:
    fact: The attacker's weapon is magical
    says: [With a magic weapon, With an ordinary weapon]
    keep: yes
    of: weapon
  thrown:
    fact: The attacker's missile is thrown, not shot
    says: [With a thrown weapon, With a bow]
    implies: missile
    keep: yes
    of: weapon
  precarious:
    fact: The attacker's footing is precarious
    says: [On precarious footing, On firm footing]
  hiding:
    fact: The attacker is hiding in shadows or moving silently
    says: [When hiding, When not hiding]
  ally:
    names: An ally is within reach
    says: [With an ally in reach, With no ally in reach]
    from: allies
    usual: yes
  enemy:
    names: An enemy other than the target is within reach
    says: [With another enemy in reach, With no other enemy in reach]
    from: enemies
    usual: yes
  near:
    names: Someone else is near the target or the line of fire
    says: [With others near, With nobody else near]
    from: anyone
    usual: yes
  damage:
    dice: The attacker's damage, with Strength and weapon bonuses
    keep: yes
    of: weapon

weapons:
  missile: [bow, longbow, shortbow, crossbow, sling, javelin, dart]
  no-thrown: [bow, longbow, shortbow, crossbow, sling]
  thrown: [javelin, dart]
  armed: [sword, longsword, shortsword, greatsword, rapier, scimitar, dagger, knife, axe, battleaxe,
    greataxe, handaxe, mace, club, hammer, warhammer, maul, flail, morningstar, staff, quarterstaff,
    spear, pike, lance, halberd, glaive, trident, whip]
  unarmed: [bite, claw, claws, talons, horns, gore, hooves, tail, tentacle, sting, slam, fist,
    fists, punch, kick]

columns:
  - when: {attack: missile, situation: isolated}
    title: isolated target
    short: mi
    assume: [weapon]
  - when: {attack: missile, situation: crowded}
    short: mc
    assume: [weapon, near]
  - when: {attack: armed, situation: isolated}
    title: one-on-one
    short: ai
    assume: [weapon]
  - when: {attack: armed, situation: crowded}
    short: ac
    assume: [weapon, near]
  - when: {attack: unarmed, situation: isolated}
    title: one-on-one
    short: ui
    assume: [no-weapon]
    usual: [no-shield]
  - when: {attack: unarmed, situation: crowded}
    short: uc
    assume: [no-weapon, near]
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
      The attack turns on the attacker, with a roll of [[to hit]]. If that hits their armour class
      without Dexterity, they take [[damage]] damage. Only Strength and weapon bonuses count, not
      skill.
    kind: self-harm
    rolls:
      - {label: to hit, dice: d20}
      - {label: damage, dice: damage, otherwise: full}

  B:
    title: Hit ally
    clauses:
      - if: [ally]
        text: >-
          The attacker strikes at an ally. The roll is [[to hit]], plus Strength and weapon
          bonuses. If it hits, it does [[damage]] damage.
        ruling: The ally is random, and must be hit.
        kind: stray-hit
        rolls:
          - {label: ally, pick: ally}
          - {label: to hit, dice: d20}
          - {label: damage, dice: damage, otherwise: full}
      - if: [no-ally]
        as: L

  C:
    title: Hit wrong target
    clauses:
      - if: [near]
        text: >-
          The attacker strikes at [[who]]. The roll is [[to hit]], plus Strength and weapon
          bonuses. If it hits, it does [[damage]] damage.
        kind: stray-hit
        rolls:
          - label: who
            pick: near
            otherwise: someone random near the target or line of fire
          - {label: to hit, dice: d20}
          - {label: damage, dice: damage, otherwise: full}
      - if: [no-near]
        title: Nothing happens
        text: Nobody is hit.
        ruling: yes

  D:
    title: Lose next attack
    text: >-
      The attacker loses their next attack, or wastes at least one action if they leave melee or
      cease fire.
    kind: lost-action
    effect: {name: lost-attack, ends-when: that attack is due, stacks: yes, fades: yes}

  E:
    title: Leave opening
    text: The target gets a free attack on the attacker.
    kind: opening

  F:
    title: Get in the way
    clauses:
      - if: [ally]
        text: The target gets a free attack on an ally.
        kind: opening
      - if: [no-ally]
        title: Nothing happens
        text: The attacker is in nobody's way.
        ruling: yes

  G:
    title: Fall down
    text: The attacker falls to the ground.
    kind: prone
    effect: {name: prone, ends-when: back on their feet, fades: yes}

  H:
    title: Slip
    clauses:
      - if: [precarious]
        text: The attacker slips and falls.
        kind: prone
        effect: {name: prone, ends-when: back on their feet, fades: yes}
      - if: [hiding]
        text: The attacker is no longer hidden or silent.
        kind: penalty
        effect: {name: revealed, ends-when: hidden again}
      - if: [no-precarious, no-hiding]
        text: Nothing comes of it.

  I:
    title: Drop weapon
    clauses:
      - if: [weapon]
        text: The attacker's weapon falls to the ground.
        kind: dropped
        effect: {name: disarmed, on: weapon, ends-when: picked up, fades: yes, implies: [no-weapon]}
      - if: [no-weapon]
        text: No weapon to drop.
        as: D
        ruling: yes

  J:
    title: Drop shield
    clauses:
      - if: [shield]
        text: The attacker's shield falls to the ground.
        kind: dropped
        effect: {name: shield-dropped, ends-when: picked up, fades: yes, implies: [no-shield]}
      - if: [no-shield]
        as: I

  K:
    title: Drop item
    clauses:
      - if: [item]
        text: The attacker drops a piece of equipment.
        kind: dropped
        effect: {name: item-dropped, ends-when: picked up, fades: yes}
      - if: [no-item]
        as: I

  L:
    title: Other enemy's free attack
    clauses:
      - if: [enemy]
        text: Another enemy gets a free attack on the attacker.
        kind: opening
      - if: [no-enemy]
        title: Nothing happens
        text: Nobody gets a free attack.
        ruling: yes

  M:
    title: Snap bowstring
    clauses:
      - if: [no-thrown]
        text: The attacker's bowstring snaps.
        kind: broken
        effect: {name: string-snapped, on: weapon, ends-when: restrung, implies: [no-weapon]}
      - if: [thrown]
        text: No string to snap.
        as: I
        ruling: yes

  N:
    title: Break weapon
    clauses:
      - if: [weapon, no-magic]
        text: The attacker's weapon breaks.
        kind: broken
        effect: {name: weapon-broken, on: weapon, ends-when: replaced, implies: [no-weapon]}
      - if: [weapon, magic]
        text: A magic weapon does not break.
        as: I
      - if: [no-weapon]
        text: No weapon to break.
        as: D
        ruling: yes

  O:
    title: Trivial injury
    text: The attacker loses 1 hit point.
    kind: self-harm

  P:
    title: Never mind
    text: The attack misses, and nothing more happens.

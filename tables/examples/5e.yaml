# yaml-language-server: $schema=../../fumbles/table.schema.json
# Each column has its own rows: first the fumbles, and then the critical hits.
# Change any of it. Dice in [[ ]] are rolled for you, and an effect is tracked in a fight.
# 'told: yes' says that the text tells how long an effect lasts. Without it, a sentence is added.
format: 1
title: Fifth edition
summary: fumbles and critical hits, by kind of attack
credit: Written for fumble. It is not made or endorsed by any game's publisher.

notes:
  - On a natural 1, roll a d20 on the fumbles for that kind of attack. Low is bad.
  - About a third of fumbles cost nothing. None kills or maims anyone, or destroys a magic item.
  - >-
    On a natural 20, roll on the critical hits. High is good. Every critical hit rolls its damage
    dice twice as usual, and the result comes on top of that. Extra dice are not doubled.
  - A natural attack is a bite, a claw, a slam or an unarmed strike.
  - >-
    A creature ignores a condition that it is immune to, and is not pushed or knocked prone by one
    that is two or more sizes smaller.

roles: {who: [the attacker, the caster], target: the target, ally: an ally}
die: d20
trigger:
  first-only: yes

inputs:
  chart:
    choices: [fumble, crit]
    aliases: {nat1: fumble, critical: crit, nat20: crit}
    default: fumble
  attack:
    choices: [melee, ranged, spell, natural]
    aliases: {unarmed: natural}
    of: weapon
  ally:
    names: An ally is in harm's way
    says: [With an ally near, With no ally near]
    from: allies
    usual: yes
  saved:
    fact: The save succeeds
    says: [On a success, On a failure]
  str: {number: The bonus to Strength saves, default: 0, keep: yes, of: who}
  dex: {number: The bonus to Dexterity saves, default: 0, keep: yes, of: who}
  con: {number: The bonus to Constitution saves, default: 0, keep: yes, of: who}
  wis: {number: The bonus to Wisdom saves, default: 0, keep: yes, of: who}
  thrown:
    fact: The weapon is thrown, not shot
    says: [With a thrown weapon, With a bow]
    implies: ranged
    keep: yes
    of: weapon

weapons:
  melee: [sword, longsword, shortsword, greatsword, rapier, scimitar, dagger, knife, axe, battleaxe,
    greataxe, handaxe, mace, club, hammer, warhammer, maul, flail, morningstar, staff, quarterstaff,
    spear, pike, lance, halberd, glaive, trident, whip]
  ranged: [bow, longbow, shortbow, crossbow, sling, javelin, dart]
  no-thrown: [bow, longbow, shortbow, crossbow, sling]
  thrown: [javelin, dart]
  spell: [cantrip, wand, firebolt, blast, ray]
  natural: [bite, claw, claws, talons, horns, gore, hooves, tail, tentacle, sting, slam, fist,
    fists, punch, kick]

columns:
  - when: {chart: fumble, attack: melee}
    rows:
      1:
        title: The shoulder objects
        text: >-
          The attacker swings with everything they have, and one shoulder wants no part of it. Their
          damage rolls are at -1 until they finish a short rest.
        kind: penalty
        effect: {name: sore-shoulder, until: short-rest, totals: {damage: -1}}
        told: yes
      2:
        title: Return to sender
        text: >-
          The attacker's weapon bounces back and raps its owner on the jaw. They take [[1d4]]
          damage, but keep at least 1 hit point.
        kind: self-harm
      3:
        title: Mind the backswing
        clauses:
          - if: ally
            text: >-
              The backswing finds an ally, who takes [[1d4]] damage, but keeps at least 1 hit point.
              There will be words about this later.
            kind: stray-hit
            rolls: {label: ally, pick: ally}
          - if: no-ally
            title: Spun round
            text: >-
              The backswing spins the attacker round, with no reactions until the start of their
              next turn.
            kind: opening
            effect: {name: reactions-lost, until: turn-start}
            told: yes
      4-5:
        title: Where the swing goes
        clauses:
          - rolls: {label: Dexterity save, dice: d20+dex, pass: 12+, sets: saved}
          - if: saved
            text: >-
              The swing drags the attacker through a full turn, and they finish it like a dancer.
            kind: harmless
          - if: no-saved
            text: The attacker follows the swing all the way to the floor, and is prone.
            kind: prone
            effect: {name: prone, ends-when: back on their feet, fades: yes}
      6-7:
        title: A bid for freedom
        text: The attacker swings, and the weapon keeps going. It clatters down 10 feet behind them.
        kind: dropped
        effect: {name: disarmed, on: weapon, ends-when: picked up, fades: yes}
      8-9:
        title: Lunge to nowhere
        text: >-
          The attacker lunges clean past the target, and shows everyone their back. Attacks against
          them have advantage until the start of their next turn.
        kind: opening
        effect: {name: exposed, until: turn-start, note: attacks against them have advantage}
        told: yes
      10-11:
        title: Buzzing fingers
        text: >-
          The blow is turned so sharply that the attacker's whole arm hums like a bell. Their next
          attack has disadvantage.
        kind: penalty
        effect: {name: disadvantage, until: next-attack}
        told: yes
      12:
        title: Part of the scenery
        text: >-
          The attacker's weapon wedges itself in the ground, and seems happy there. It takes a bonus
          action to wrench it free.
        kind: dropped
        effect: {name: wedged, on: weapon, ends-when: wrenched free, fades: yes}
      13-14:
        title: Two left boots
        text: >-
          The attacker steps into the swing, and onto their own foot. Their speed is halved until
          the end of their next turn.
        kind: penalty
        effect: {name: slowed, until: turn-end, note: half speed}
        told: yes
      15-16:
        title: Shadow slain
        text: The attacker strikes the target's shadow a mortal blow. The target is fine.
        kind: harmless
      17-19:
        title: A refreshing breeze
        text: The swing misses by so much that the target enjoys the draught. Nothing else happens.
        kind: harmless
      20:
        title: Too bad to be true
        text: >-
          The swing is so dreadful that the target takes it for a trick, and guards the wrong side.
          The attacker's next attack has advantage.
        kind: harmless
        effect: {name: advantage, until: next-attack}
        told: yes

  - when: {chart: fumble, attack: ranged}
    rows:
      1:
        title: Knots in the arm
        text: >-
          The attacker holds the aim a moment too long, and the arm knots like old rope. Their
          attack rolls are at -1 until they finish a short rest.
        kind: penalty
        effect: {name: cramp, until: short-rest, totals: {attack: -1}}
        told: yes
      2:
        title: Not that way
        clauses:
          - if: no-thrown
            text: >-
              The attacker's weapon gets into a tangle that no maker ever intended. It cannot shoot
              until the attacker spends a bonus action to set it right.
            kind: broken
            effect: {name: jammed, on: weapon, ends-when: set right, fades: yes}
          - if: thrown
            title: It lands behind them
            text: The attacker lets go on the backswing, and the weapon lands 10 feet behind them.
            kind: dropped
            effect: {name: disarmed, on: weapon, ends-when: picked up, fades: yes}
      3:
        title: A shot with a grudge
        clauses:
          - if: ally
            text: >-
              The shot bends in the air, with real malice, and clips an ally. They take [[1d4]]
              damage, but keep at least 1 hit point.
            kind: stray-hit
            rolls: {label: ally, pick: ally}
          - if: no-ally
            title: Busy ducking
            text: >-
              The shot bounces twice and comes home. The attacker is too busy ducking to take
              reactions until the start of their next turn.
            kind: opening
            effect: {name: reactions-lost, until: turn-start}
            told: yes
      4-5:
        title: A better angle
        clauses:
          - rolls: {label: Dexterity save, dice: d20+dex, pass: 12+, sets: saved}
          - if: saved
            text: The attacker steps back for a better angle, teeters on one heel, and stays up.
            kind: harmless
          - if: no-saved
            text: >-
              The attacker steps back for a better angle, and gets a fine view straight up. They are
              prone.
            kind: prone
            effect: {name: prone, ends-when: back on their feet, fades: yes}
      6-7:
        title: Gone for a walk
        clauses:
          - if: no-thrown
            text: >-
              The attacker reaches for one shot and flings out a fistful. They lose [[1d4+1]] pieces
              of their ordinary ammunition.
            kind: dropped
          - if: thrown
            title: It lands far beyond
            text: The throw is magnificent, and lands 30 feet beyond the target.
            kind: dropped
            effect: {name: disarmed, on: weapon, ends-when: picked up, fades: yes}
      8-9:
        title: Admiring the arc
        text: >-
          The attacker leans out to watch the shot go wide, and keeps on watching. Attacks against
          them have advantage until the start of their next turn.
        kind: opening
        effect: {name: exposed, until: turn-start, note: attacks against them have advantage}
        told: yes
      10-11:
        title: The wrong eye
        text: >-
          The attacker shuts the wrong eye to aim, and now trusts neither of them. Their next attack
          has disadvantage.
        kind: penalty
        effect: {name: disadvantage, until: next-attack}
        told: yes
      12:
        title: Lassoed by the luggage
        text: >-
          The attacker twists to follow the target, and winds a strap round both knees. Their speed
          is halved until the end of their next turn.
        kind: penalty
        effect: {name: slowed, until: turn-end, note: half speed}
        told: yes
      13-14:
        title: Grit on the wind
        text: >-
          The shot goes one way, and a puff of grit comes back the other. Until the end of the
          attacker's next turn, everyone has half cover against their shots.
        kind: penalty
        effect: {name: squinting, until: turn-end, note: their targets have half cover}
        told: yes
      15-16:
        title: Call it a warning
        text: >-
          The shot passes a full yard over the target. The attacker is free to claim that it was a
          warning.
        kind: harmless
      17-19:
        title: Landscape, dead centre
        text: The attacker hits the landscape squarely in the middle. It had that coming.
        kind: harmless
      20:
        title: Now for the real one
        text: >-
          The miss shows the attacker exactly how the air is moving. Their next attack ignores half
          and three-quarters cover.
        kind: harmless
        effect: {name: true-aim, until: next-attack, note: ignores cover short of total}
        told: yes

  - when: {chart: fumble, attack: spell}
    rows:
      1:
        title: The bill arrives
        clauses:
          - rolls: {label: Constitution save, dice: d20+con, pass: 12+, sets: saved}
          - if: saved
            text: >-
              The spell tries to take a whole night's sleep as its fee, and the caster refuses to
              pay.
            kind: harmless
          - if: no-saved
            text: >-
              The spell misses, and still charges full price. The caster gains a level of exhaustion
              until they finish a long rest.
            kind: penalty
            effect: {name: exhaustion, until: long-rest, stacks: yes}
            told: yes
      2:
        title: Short fuse
        text: >-
          The spell goes off an inch from the caster's fingertips. They take [[1d4]] force damage,
          but keep at least 1 hit point.
        kind: self-harm
      3:
        title: Violet suits you
        clauses:
          - if: ally
            text: >-
              The spell swerves, and paints an ally a glowing violet. Attacks against them have
              advantage until the start of their next turn.
            kind: stray-hit
            rolls: {label: ally, pick: ally}
            effect:
              {name: exposed, on: ally, until: turn-start, note: attacks against them have advantage}
            told: yes
          - if: no-ally
            title: The caster glows
            text: >-
              The spell doubles back, and paints the caster a glowing violet. Attacks against them
              have advantage until the start of their next turn.
            kind: opening
            effect: {name: exposed, until: turn-start, note: attacks against them have advantage}
            told: yes
      4-5:
        title: Through a bad lens
        clauses:
          - rolls: {label: Wisdom save, dice: d20+wis, pass: 12+, sets: saved}
          - if: saved
            text: >-
              Seen through the warped spell, the target is thirty feet tall. The caster blinks, and
              is not fooled.
            kind: harmless
          - if: no-saved
            text: >-
              Seen through the warped spell, the target is thirty feet tall. Until the end of the
              caster's next turn, the caster is frightened of the target.
            kind: penalty
            effect: {name: frightened, until: turn-end, per: target}
            told: yes
      6-7:
        title: Sparkling hiccups
        text: >-
          The last syllable goes down the wrong way, and the caster hiccups sparks. They can take no
          reactions until the start of their next turn.
        kind: opening
        effect: {name: reactions-lost, until: turn-start}
        told: yes
      8-9:
        title: Private thunder
        text: >-
          The spell comes out as pure noise, all of it inside the caster's head. They are deafened
          for [[1d4]] rounds.
        kind: penalty
        effect: {name: deafened, rounds: 1d4}
      10-11:
        title: Fingers in a plait
        text: >-
          The final gesture leaves the caster's fingers neatly plaited. They can cast no spell with
          a somatic component until they spend a bonus action to undo them.
        kind: penalty
        effect: {name: plaited, ends-when: a bonus action undoes them, fades: yes}
        told: yes
      12:
        title: Swallowed the words
        text: >-
          The caster swallows half the incantation, and it tastes of old eggs. They are poisoned
          until they pass a DC 12 Constitution save, rolled at the start of each round.
        kind: penalty
        effect: {name: poisoned, save: {dice: d20+con, pass: 12+}}
        told: yes
      13-14:
        title: It all runs downhill
        text: >-
          The magic drains into the caster's feet, which now weigh as much as anvils. Their speed is
          halved until the end of their next turn.
        kind: penalty
        effect: {name: slowed, until: turn-end, note: half speed}
        told: yes
      15-16:
        title: A smell of toast
        text: >-
          The caster calls on terrible powers, and gets a strong smell of toast. Nothing else
          happens.
        kind: harmless
      17-19:
        title: One bubble
        text: >-
          A single soap bubble drifts from the caster towards the target, and pops with great
          menace.
        kind: harmless
      20:
        title: So that is the word
        text: >-
          Halfway through the mistake, the caster finally understands the spell. Their next attack
          has advantage.
        kind: harmless
        effect: {name: advantage, until: next-attack}
        told: yes

  - when: {chart: fumble, attack: natural}
    rows:
      1:
        title: The ground wins
        text: >-
          The attacker misses the target, and gives the ground everything they have. Their damage
          rolls are at -1 until they finish a short rest.
        kind: penalty
        effect: {name: bruised, until: short-rest, totals: {damage: -1}}
        told: yes
      2:
        title: The back end catches up
        text: >-
          The front of the attacker stops in time, and the rest does not. They take [[1d4]] damage,
          but keep at least 1 hit point.
        kind: self-harm
      3:
        title: Skittles
        clauses:
          - if: ally
            text: The attacker barrels past the target and into an ally, who is knocked prone.
            kind: stray-hit
            rolls: {label: ally, pick: ally}
            effect: {name: prone, on: ally, ends-when: back on their feet, fades: yes}
            told: yes
          - if: no-ally
            title: The attacker falls
            text: The attacker barrels past the target into nothing at all, and lands prone.
            kind: prone
            effect: {name: prone, ends-when: back on their feet, fades: yes}
      4-5:
        title: No brakes
        clauses:
          - rolls: {label: Strength save, dice: d20+str, pass: 12+, sets: saved}
          - if: saved
            text: The target steps aside, and the attacker digs in and stops just short of disgrace.
            kind: harmless
          - if: no-saved
            text: >-
              The target steps aside, and the attacker's pounce ends in a long, undignified skid.
              They are prone.
            kind: prone
            effect: {name: prone, ends-when: back on their feet, fades: yes}
      6-7:
        title: Where did it go?
        text: >-
          The attacker pounces on the spot where the target used to be, and searches it thoroughly.
          They can take no reactions until the start of their next turn.
        kind: opening
        effect: {name: reactions-lost, until: turn-start}
        told: yes
      8-9:
        title: Soft side up
        text: >-
          The attacker rears up to strike, and shows everyone the tender parts. Attacks against them
          have advantage until the start of their next turn.
        kind: opening
        effect: {name: exposed, until: turn-start, note: attacks against them have advantage}
        told: yes
      10-11:
        title: A taste of the floor
        text: >-
          The attacker dives low, and comes up wearing a good deal of the floor. Their next attack
          has disadvantage.
        kind: penalty
        effect: {name: disadvantage, until: next-attack}
        told: yes
      12:
        title: Got something
        text: >-
          The attacker seizes a piece of the scenery, and it seizes back. They are restrained until
          they pass a DC 12 Strength save, rolled at the start of each round.
        kind: penalty
        effect: {name: restrained, save: {dice: d20+str, pass: 12+}}
        told: yes
      13-14:
        title: Bad landing
        text: >-
          The attacker springs like a champion, and lands like a sack of turnips. Their speed is
          halved until the end of their next turn.
        kind: penalty
        effect: {name: slowed, until: turn-end, note: half speed}
        told: yes
      15-16:
        title: All for show
        text: >-
          The attacker puts on a terrifying display of raw ferocity, about four feet to the left of
          the target.
        kind: harmless
      17-19:
        title: A gnat, probably
        text: The attacker lashes out and catches a passing gnat. It never stood a chance.
        kind: harmless
      20:
        title: Now it is personal
        text: >-
          The attacker misses by a whisker, and takes it very personally. Their next attack does 2
          extra damage if it hits.
        kind: harmless
        effect: {name: furious, until: next-attack, totals: {damage: 2}}
        told: yes

  - when: {chart: crit, attack: melee}
    critical: yes
    rows:
      1-3:
        title: As the old master taught
        text: Feet, hips and shoulder all agree for once. Roll the damage dice twice, as usual.
        kind: harmless
      4-6:
        title: Heard in the next valley
        text: >-
          The blow lands with a clang that sets dogs barking a mile away. Roll the damage dice
          twice, as usual.
        kind: harmless
      7-8:
        title: Make way
        text: >-
          The attacker puts a shoulder in behind the blow, and may push the target 5 feet straight
          back.
        kind: movement
      9-10:
        title: Guard swept aside
        text: >-
          The blow beats the target's guard out wide. Attacks against them have advantage until the
          start of their next turn.
        kind: opening
        effect:
          {name: exposed, on: target, until: turn-start, note: attacks against them have advantage}
        told: yes
      11-12:
        title: And one on the way back
        text: >-
          The attacker's weapon hits on the way in, and again on the way out, for [[1d6]] extra
          damage.
        kind: extra-damage
      13-14:
        title: Low sweep
        text: >-
          The attacker feints high, and hooks the target off balance from below. The target is
          knocked prone.
        kind: prone
        effect: {name: prone, on: target, ends-when: back on their feet, fades: yes}
        told: yes
      15-16:
        title: Rattled to the roots
        text: >-
          The shock of the blow runs through the target from end to end. Their next attack has
          disadvantage.
        kind: penalty
        effect: {name: disadvantage, on: target, until: next-attack}
        told: yes
      17:
        title: In the rhythm
        text: >-
          One stroke flows into the next, as if there were music. The attacker's next attack has
          advantage.
        kind: boon
        effect: {name: advantage, until: next-attack}
        told: yes
      18:
        title: That will be stiff tomorrow
        text: >-
          The blow finds a spot that the target will be needing later. Their attack rolls are at -1
          until they finish a short rest.
        kind: penalty
        effect: {name: battered, on: target, until: short-rest, totals: {attack: -1}}
        told: yes
      19:
        title: The look that follows
        text: >-
          The attacker strikes, and calmly lines up another. The target is frightened of the
          attacker until they pass a DC 13 Wisdom save, rolled at the start of each round.
        kind: penalty
        effect:
          {name: frightened, on: target, save: {dice: d20+wis, pass: 13+}, note: of the attacker}
        told: yes
      20:
        title: One for the ballads
        text: >-
          Everyone who sees this blow will later claim to have struck it. It does [[2d6]] extra
          damage, and the target is stunned until the end of their next turn.
        kind: [extra-damage, lost-action]
        effect: {name: stunned, on: target, until: turn-end}
        told: yes

  - when: {chart: crit, attack: ranged}
    critical: yes
    rows:
      1-3:
        title: On a string
        text: >-
          The shot flies to the target as if it were being reeled in. Roll the damage dice twice, as
          usual.
        kind: harmless
      4-6:
        title: No need to look
        text: >-
          The attacker has turned away before the shot even lands. Roll the damage dice twice, as
          usual.
        kind: harmless
      7-8:
        title: Shoot and stroll
        text: >-
          While the target is busy with the shot, the attacker may move 10 feet without drawing
          opportunity attacks.
        kind: movement
      9-10:
        title: Heads down
        text: >-
          The target flinches from the next shot before there is one. They can take no reactions
          until the start of their next turn.
        kind: opening
        effect: {name: reactions-lost, on: target, until: turn-start}
        told: yes
      11-12:
        title: Through the keyhole
        text: >-
          There was one gap, the size of a coin, and the shot goes through it for [[1d6]] extra
          damage.
        kind: extra-damage
      13-14:
        title: Hop along
        text: >-
          The shot goes in low, and every step is a reminder. The target's speed is halved until the
          end of their next turn.
        kind: penalty
        effect: {name: slowed, on: target, until: turn-end, note: half speed}
        told: yes
      15-16:
        title: Just as they wound up
        text: >-
          The shot arrives just as the target is lining up an attack. Their next attack has
          disadvantage.
        kind: penalty
        effect: {name: disadvantage, on: target, until: next-attack}
        told: yes
      17:
        title: Got the range
        text: The attacker now knows the distance to the inch. Their next attack has advantage.
        kind: boon
        effect: {name: advantage, until: next-attack}
        told: yes
      18:
        title: Like a pancake
        text: >-
          The shot catches the target in mid-move, and flips them like a pancake. They are prone.
        kind: prone
        effect: {name: prone, on: target, ends-when: back on their feet, fades: yes}
        told: yes
      19:
        title: Tacked in place
        text: >-
          The shot tacks a corner of the target to the scenery. They are restrained until they pass
          a DC 13 Strength save, rolled at the start of each round.
        kind: penalty
        effect: {name: restrained, on: target, save: {dice: d20+str, pass: 13+}}
        told: yes
      20:
        title: Nobody will believe it
        text: >-
          The shot bounces off two things and hits the target from behind. It does [[2d6]] extra
          damage, and they are incapacitated until the end of their next turn.
        kind: [extra-damage, lost-action]
        effect: {name: incapacitated, on: target, until: turn-end}
        told: yes

  - when: {chart: crit, attack: spell}
    critical: yes
    rows:
      1-3:
        title: Every syllable in place
        text: >-
          The spell comes out exactly as its inventor dreamed it. Roll the damage dice twice, as
          usual.
        kind: harmless
      4-6:
        title: With a choir
        text: >-
          The spell strikes home, and unseen voices briefly sing about it. Roll the damage dice
          twice, as usual.
        kind: harmless
      7-8:
        title: A step sideways
        text: >-
          The spell leaves a fold in the air. The caster may teleport up to 10 feet, to a free space
          that they can see.
        kind: movement
      9-10:
        title: Lit like a festival
        text: >-
          The spell clings to the target in a hundred little lights. Attacks against them have
          advantage until the start of their next turn.
        kind: opening
        effect:
          {name: exposed, on: target, until: turn-start, note: attacks against them have advantage}
        told: yes
      11-12:
        title: The echo hits too
        text: >-
          The spell lands, and a heartbeat later so does its echo, for [[1d6]] extra force damage.
        kind: extra-damage
      13-14:
        title: Time turns to treacle
        text: >-
          The spell thickens the air all round the target. Their speed is halved until the end of
          their next turn.
        kind: penalty
        effect: {name: slowed, on: target, until: turn-end, note: half speed}
        told: yes
      15-16:
        title: Change from the spell
        text: >-
          There is magic left over, and it settles on the caster like a warm coat. They gain [[1d6]]
          temporary hit points.
        kind: boon
      17:
        title: Still crackling
        text: Power goes on dancing between the caster's fingers. Their next attack has advantage.
        kind: boon
        effect: {name: advantage, until: next-attack}
        told: yes
      18:
        title: Indoor thunder
        text: >-
          The spell bursts with the voice of a falling tower. The target is knocked prone, and is
          deafened for [[1d4]] rounds.
        kind: [prone, penalty]
        effect:
          - {name: prone, on: target, ends-when: back on their feet, fades: yes}
          - {name: deafened, on: target, rounds: 1d4}
        told: yes
      19:
        title: A small noon
        text: >-
          For an instant the spell outshines the sun. The target is blinded until they pass a DC 13
          Constitution save, rolled at the start of each round.
        kind: penalty
        effect: {name: blinded, on: target, save: {dice: d20+con, pass: 13+}}
        told: yes
      20:
        title: Scholars will argue
        text: >-
          The spell does something that is in none of the books. It does [[2d6]] extra force damage,
          and the target is incapacitated until the end of their next turn.
        kind: [extra-damage, lost-action]
        effect: {name: incapacitated, on: target, until: turn-end}
        told: yes

  - when: {chart: crit, attack: natural}
    critical: yes
    rows:
      1-3:
        title: Born for this
        text: >-
          A thousand generations of ancestors nod in approval. Roll the damage dice twice, as usual.
        kind: harmless
      4-6:
        title: A nasty crunch
        text: >-
          The attacker connects, with a noise that puts everyone off their supper. Roll the damage
          dice twice, as usual.
        kind: harmless
      7-8:
        title: Hit and bound
        text: >-
          The attacker strikes and springs away, and may move 10 feet without drawing opportunity
          attacks.
        kind: movement
      9-10:
        title: Shaken like a rug
        text: >-
          The attacker gets hold of the target, shakes hard and lets go. The target can take no
          reactions until the start of their next turn.
        kind: opening
        effect: {name: reactions-lost, on: target, until: turn-start}
        told: yes
      11-12:
        title: And the rest of it
        text: The attacker follows through with their whole weight, for [[1d6]] extra damage.
        kind: extra-damage
      13-14:
        title: Bowled over
        text: >-
          The attacker arrives all at once, and the target goes over like a milking stool. The
          target is prone.
        kind: prone
        effect: {name: prone, on: target, ends-when: back on their feet, fades: yes}
        told: yes
      15-16:
        title: Too close to swing
        text: >-
          The attacker strikes from so close that the target can hardly see round them. The target's
          next attack has disadvantage.
        kind: penalty
        effect: {name: disadvantage, on: target, until: next-attack}
        told: yes
      17:
        title: The hunt is up
        text: >-
          Something gives way under the attack, and every instinct wakes. The attacker's next attack
          has advantage.
        kind: boon
        effect: {name: advantage, until: next-attack}
        told: yes
      18:
        title: Right in the dinner
        text: >-
          The attacker drives deep into the target's middle. The target is poisoned until the end of
          their next turn.
        kind: penalty
        effect: {name: poisoned, on: target, until: turn-end}
        told: yes
      19:
        title: Suddenly, prey
        text: >-
          The target remembers what it is to be food. They are frightened of the attacker until they
          pass a DC 13 Wisdom save, rolled at the start of each round.
        kind: penalty
        effect:
          {name: frightened, on: target, save: {dice: d20+wis, pass: 13+}, note: of the attacker}
        told: yes
      20:
        title: Top of the food chain
        text: >-
          For one moment the attacker is the most dangerous thing alive. The hit does [[2d6]] extra
          damage and knocks the target prone, and they can take no reactions until the start of
          their next turn.
        kind: [extra-damage, prone, opening]
        effect:
          - {name: prone, on: target, ends-when: back on their feet, fades: yes}
          - {name: reactions-lost, on: target, until: turn-start}
        told: yes

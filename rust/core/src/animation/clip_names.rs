//! Finds clips by the names that asset packs give them.

use crate::base::words::{is_among, words};

/// What a clip is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipRole {
    Idle,
    Walk,
    Run,
    Back,
    StrafeLeft,
    StrafeRight,
    Melee,
    Shoot,
    Hit,
    Death,
    Crouch,
    Reload,
    Dodge,
    Block,
    Jump,
}

/// Words that exporters add, or that say nothing of the motion.
const NOISE: &str = "armature mixamo com anim animation action take base layer loop cycle rig in place inplace \
    root motion rm forward forwards fwd normal melee ranged";
/// A clip with one of these is part of some other move.
const OTHER_MOVES: &str = "pose sit sitting lie lying jump jumping fall falling crouch crouching crawl swim swimming \
    climb block blocking dodge roll start stop end enter exit to turn wheelchair drive driving reload additive";
/// How a model gets about that neither walks nor runs. One that flies or swims also does so on the spot.
const DRIFTING: &str = "fly flying flight swim swimming float floating";
const OTHER_GAITS: [&str; 3] = [DRIFTING, "crawl crawling slither creep", "hop hopping jump jumping"];
/// These are one word, also where they are written as two.
const COMPOUNDS: &str = "poweroff shutdown knockout";
/// A clip with one of these is used only if there is no plainer one.
const SPECIAL_STANCES: &str = "2 two dualwield dual unarmed heavy special";
const BACK: &str = "back backward backwards bwd reverse backpedal";
const LEFT: &str = "left l";
const RIGHT: &str = "right r";
const STEPS: &str = "strafe strafing run running jog jogging walk walking move";

impl ClipRole {
    pub const ALL: [Self; 15] = [
        Self::Idle,
        Self::Walk,
        Self::Run,
        Self::Back,
        Self::StrafeLeft,
        Self::StrafeRight,
        Self::Melee,
        Self::Shoot,
        Self::Hit,
        Self::Death,
        Self::Crouch,
        Self::Reload,
        Self::Dodge,
        Self::Block,
        Self::Jump,
    ];

    /// The name that stands for whatever a pack calls it.
    pub fn usual_name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Walk => "walk",
            Self::Run => "run",
            Self::Back => "walk_back",
            Self::StrafeLeft => "strafe_left",
            Self::StrafeRight => "strafe_right",
            Self::Melee | Self::Shoot => "attack",
            Self::Hit => "hit",
            Self::Death => "death",
            Self::Crouch => "crouch",
            Self::Reload => "reload",
            Self::Dodge => "dodge",
            Self::Block => "block",
            Self::Jump => "jump",
        }
    }

    /// Whether it loops.
    pub fn is_cycle(self) -> bool {
        !matches!(
            self,
            Self::Melee
                | Self::Shoot
                | Self::Hit
                | Self::Death
                | Self::Reload
                | Self::Dodge
                | Self::Block
                | Self::Jump
        )
    }

    /// The variants of a jump are its parts, or are for other heights.
    fn has_one_clip(self) -> bool {
        self.is_cycle() || self == Self::Jump
    }

    /// Lists of synonyms, the most telling first.
    fn keywords(self) -> &'static [&'static str] {
        const STRIKES: &str = "slash slice chop stab swing punch bite claw swipe strike smash kick headbutt";
        match self {
            Self::Idle => &["idle idling", "stand standing breathe breathing rest", "hover hovering"],
            Self::Walk => &["walk walking", "move moving"],
            Self::Run => &["run running", "jog jogging", "sprint sprinting gallop"],
            Self::Back => &["walk walking backpedal", STEPS],
            Self::StrafeLeft | Self::StrafeRight => &["strafe strafing", STEPS],
            Self::Melee => &["attack attacking atk", STRIKES],
            Self::Shoot => {
                &["shoot shot", "fire shooting firing", "cast spellcast throw", "attack attacking atk"]
            }
            Self::Hit => &["hit gethit hitreact", "hurt damage damaged flinch pain", "react reaction"],
            Self::Death => &["death die dying", "dead died killed defeat defeated destroyed", COMPOUNDS],
            Self::Crouch => &["crouch crouching crouched", "duck ducking kneel kneeling"],
            Self::Reload => &["reload reloading"],
            Self::Dodge => &["dodge dodging evade", "roll"],
            Self::Block => &["block parry", "blocking"],
            Self::Jump => &["jump jumping", "leap leaping hop", "airborne midair falling fall"],
        }
    }

    fn suits(self, words: &[String]) -> bool {
        let has = |list| words.iter().any(|word| is_among(word, list));
        let is = |role: Self| has(role.keywords()[0]);
        match self {
            Self::Death => !has("pose to"),
            Self::Crouch => {
                !(has(STEPS)
                    || has("to start stop end enter exit reload")
                    || is(Self::Death)
                    || is(Self::Shoot))
            }
            Self::Reload | Self::Dodge | Self::Block => !(is(Self::Death) || is(Self::Melee)),
            Self::Jump => {
                !(is(Self::Death)
                    || is(Self::Melee)
                    || is(Self::Hit)
                    || has(BACK)
                    || has("to start stop end enter exit land landing"))
            }
            _ if has(OTHER_MOVES) || is(Self::Death) => false,
            Self::Hit => !is(Self::Melee),
            _ if is(Self::Hit) && !is(Self::Melee) => false,
            // Mixamo starts many names with "Standing".
            Self::Idle if !is(Self::Idle) && (is(Self::Melee) || has("react reaction dodge cast")) => false,
            Self::Idle => !is(Self::Walk) && !is(Self::Run) && !has("up"),
            Self::Walk | Self::Run => {
                !(has(BACK) || has(LEFT) || has(RIGHT) || is(Self::StrafeLeft) || is(Self::Melee))
            }
            Self::Back => has(BACK),
            Self::StrafeLeft => has(LEFT) && !has(BACK),
            Self::StrafeRight => has(RIGHT) && !has(BACK),
            Self::Melee => !is(Self::Idle) && !is(Self::Shoot) && !has("ranged"),
            Self::Shoot => !is(Self::Idle) && !has("melee"),
        }
    }
}

struct Name {
    full: String,
    /// Without its library or its armature.
    own_words: Vec<String>,
    /// Those that tell it from the other clips.
    telling_words: Vec<String>,
    /// Its clip holds one pose.
    is_still: bool,
}

impl Name {
    fn has(&self, list: &str) -> bool {
        self.telling_words.iter().any(|word| is_among(word, list))
    }
}

/// The names of a model's clips. Every answer is a list of indices into them, the best first.
pub struct ClipNames(Vec<Name>);

fn own_words(name: &str) -> Vec<String> {
    words(name.rsplit(['/', '|']).next().unwrap_or_default())
}

fn with_compounds(mut words: Vec<String>) -> Vec<String> {
    words.dedup_by(|second, first| {
        let is_compound = is_among(&format!("{first}{second}"), COMPOUNDS);
        is_compound.then(|| first.push_str(second)).is_some()
    });
    words
}

/// The `2` of `attack_2`, or the `b` of `Hit_B`.
fn is_variant_mark(word: &str) -> bool {
    word.chars().all(char::is_numeric) || word.len() == 1 && word <= "h"
}

impl ClipNames {
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        let name = |full: String| {
            let telling = |words: Vec<String>| -> Vec<String> {
                with_compounds(words)
                    .into_iter()
                    .filter(|word| !is_among(word, NOISE) || is_among(word, "melee ranged"))
                    .collect()
            };
            let own = telling(own_words(&full));
            // Mixamo gives all clips one name, so that only the library's says what it is.
            let is_nameless = own.iter().all(|word| is_variant_mark(word));
            Name {
                own_words: own_words(&full),
                telling_words: if is_nameless { telling(words(&full)) } else { own },
                full,
                is_still: false,
            }
        };
        Self(names.into_iter().map(name).collect())
    }

    /// A clip that holds one pose gives way to one that moves. FBX files keep such a take beside the real one.
    pub fn with_stills(mut self, is_still: impl Fn(usize) -> bool) -> Self {
        self.0.iter_mut().enumerate().for_each(|(index, name)| name.is_still = is_still(index));
        self
    }

    /// Whether it flies or swims, so that the speed of its feet means nothing.
    pub fn is_drifting(&self, index: usize) -> bool {
        self.0[index].has(DRIFTING)
    }

    fn indices(&self, fits: impl Fn(&Name) -> bool) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |index| fits(&self.0[*index]))
    }

    /// The clip of just this name, but for its case, its punctuation and its library.
    pub fn exact(&self, wanted: &str) -> Option<usize> {
        let words = own_words(wanted);
        let same_words = || self.indices(|name| !words.is_empty() && name.own_words == words).next();
        self.indices(|name| name.full == wanted).next().or_else(same_words)
    }

    /// The clip of this name with its numbered variants, or else the plainest whose name has all its words.
    pub fn named(&self, wanted: &str) -> Vec<usize> {
        let words = own_words(wanted);
        let mut found: Vec<usize> = self.exact(wanted).into_iter().collect();
        let is_variant = |name: &Name| {
            let marks = name.own_words.strip_prefix(&words[..]).unwrap_or_default();
            !marks.is_empty() && marks.iter().all(|word| is_variant_mark(word))
        };
        if !words.is_empty() {
            found.extend(self.indices(is_variant));
        }
        if found.is_empty() && !words.is_empty() {
            let holders = self.indices(|name| words.iter().all(|word| name.telling_words.contains(word)));
            let oddness = |index: &usize| (self.0[*index].is_still, self.0[*index].telling_words.len());
            found.extend(holders.min_by_key(oddness));
        }
        if found.first().is_some_and(|first| !self.0[*first].is_still) {
            found.retain(|index| !self.0[*index].is_still);
        }
        found
    }

    /// For a spot or a step. Packs call the clip for `sit` `Sit_Chair_Idle` or `Sitting_Loop`, beside others for getting up.
    pub fn for_activity(&self, wanted: &str) -> Option<usize> {
        let last = wanted.chars().last()?;
        let stems =
            [wanted.into(), format!("{}ing", wanted.trim_end_matches('e')), format!("{wanted}{last}ing")];
        let lying = ["lie", "lying", "lay"].map(String::from).into_iter().filter(|_| wanted == "sleep");
        let stems: Vec<_> = stems.into_iter().chain(lying).collect();
        let mut names = [" idle", " loop", ""]
            .iter()
            .flat_map(|end| stems.iter().map(move |stem| format!("{stem}{end}")));
        let letters = own_words(wanted).concat();
        let same_letters = || self.indices(|name| name.own_words.concat() == letters).next();
        self.exact(wanted)
            .or_else(same_letters)
            .or_else(|| names.find_map(|name| self.named(&name).first().copied()))
    }

    /// The clips for a role. `wanted` is the role's usual name, or one that the user chose.
    pub fn for_role(&self, role: ClipRole, wanted: &str) -> Vec<usize> {
        let is_users_choice = wanted != role.usual_name() || self.exact(wanted).is_some();
        let mut found = if is_users_choice { self.named(wanted) } else { self.guess(role) };
        if found.is_empty() && !is_users_choice {
            found.extend(self.other_gait(role));
        }
        found.truncate(if role.has_one_clip() { 1 } else { usize::MAX });
        found
    }

    fn other_gait(&self, role: ClipRole) -> Option<usize> {
        let gaits = match role {
            ClipRole::Idle => &OTHER_GAITS[..1],
            ClipRole::Walk | ClipRole::Run => &OTHER_GAITS[..],
            _ => return None,
        };
        [ClipRole::Walk, ClipRole::Run].iter().all(|gait| self.guess(*gait).is_empty()).then_some(())?;
        let is_other_move = |name: &Name| {
            let others = [ClipRole::Melee, ClipRole::Hit, ClipRole::Death].map(|role| role.keywords()[0]);
            others.into_iter().chain(["to start stop end land landing"]).any(|list| name.has(list))
        };
        let fits = |name: &Name| {
            !name.is_still && !is_other_move(name) && name.has("fast") == (role == ClipRole::Run)
        };
        let plainest = |gait: &&str| {
            self.indices(|name| name.has(gait) && fits(name))
                .min_by_key(|index| self.0[*index].telling_words.len())
        };
        gaits.iter().find_map(plainest)
    }

    /// Variants share the words before the keyword, as `1H_Attack_Chop` and `1H_Attack_Stab` do.
    fn guess(&self, role: ClipRole) -> Vec<usize> {
        let weight = |word: &String| match word {
            _ if is_among(word, SPECIAL_STANCES) => 8,
            _ if is_variant_mark(word) || is_among(word, NOISE) => 0,
            _ => 4,
        };
        let candidate = |(index, name): (usize, &Name)| {
            let words = &name.telling_words;
            let place = |list| words.iter().position(|word| is_among(word, list));
            let (rank, place) =
                role.keywords().iter().enumerate().find_map(|(rank, list)| Some((rank, place(list)?)))?;
            let (family, rest) = (words[..place].to_vec(), &words[place + 1..]);
            let rest = rest.iter().filter(|word| !is_variant_mark(word)).map(weight).sum::<usize>();
            let oddness = family.iter().map(weight).sum::<usize>()
                + rank * 5
                + if role.has_one_clip() { rest } else { 0 };
            role.suits(words).then_some(((name.is_still, oddness), family, rest, index))
        };
        let mut candidates: Vec<_> = self.0.iter().enumerate().filter_map(candidate).collect();
        candidates.sort();
        let is_kin = |other: &&(_, Vec<String>, usize, usize)| {
            (other.0, &other.1) == (candidates[0].0, &candidates[0].1)
        };
        candidates.iter().filter(is_kin).map(|candidate| candidate.3).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::ClipRole::*;
    use super::*;
    use crate::base::random::Random;

    fn found(pack: &str, role: ClipRole, wanted: &str) -> String {
        let names: Vec<&str> = pack.split_whitespace().collect();
        let indices = ClipNames::new(names.iter().map(|name| name.to_string())).for_role(role, wanted);
        indices.into_iter().map(|index| names[index]).collect::<Vec<_>>().join(" ")
    }

    fn expect(pack: &str, rows: &[(ClipRole, &str)]) {
        for (role, clips) in rows {
            assert_eq!(found(pack, *role, role.usual_name()), *clips, "{role:?}");
        }
    }

    const WEAPON_PACK: &str = "1H_Melee_Attack_Chop 1H_Melee_Attack_Stab 1H_Ranged_Reload 1H_Ranged_Shoot \
        1H_Ranged_Shooting 2H_Melee_Attack_Chop 2H_Melee_Idle 2H_Ranged_Shoot Block_Attack Block_Hit Death_A \
        Death_A_Pose Death_B Dodge_Left Hit_A Hit_B Idle Jump_Idle Running_A Running_B Running_Strafe_Left \
        Running_Strafe_Right Unarmed_Idle Unarmed_Melee_Attack_Kick Walking_A Walking_Backwards";

    #[test]
    fn an_activity_finds_the_clip_that_repeats() {
        let packs = [
            (
                "Idle Lie_Down Lie_Idle Lie_StandUp Sit_Chair_Down Sit_Chair_Idle Sit_Chair_Pose",
                ["Sit_Chair_Idle", "Lie_Idle"],
            ),
            ("Sitting_Enter Sitting_Exit Sitting_Idle_Loop Sleeping", ["Sitting_Idle_Loop", "Sleeping"]),
            ("idle sit sit_idle Sleep", ["sit", "Sleep"]),
        ];
        for (pack, expected) in packs {
            let names: Vec<_> = pack.split(' ').collect();
            let index = ClipNames::new(names.iter().map(|name| name.to_string()));
            assert_eq!(
                ["sit", "sleep"].map(|activity| index.for_activity(activity).map(|found| names[found])),
                expected.map(Some)
            );
            assert_eq!(index.for_activity("work"), None);
        }
        assert_eq!(
            ClipNames::new(["Lie_StandUp".to_string()].into_iter()).for_activity("lie standup"),
            Some(0)
        );
    }

    #[test]
    fn a_pack_with_many_weapons_gives_the_clips_of_one() {
        let rows = [
            (Idle, "Idle"),
            (Walk, "Walking_A"),
            (Run, "Running_A"),
            (Back, "Walking_Backwards"),
            (StrafeLeft, "Running_Strafe_Left"),
            (StrafeRight, "Running_Strafe_Right"),
            (Melee, "1H_Melee_Attack_Chop 1H_Melee_Attack_Stab"),
            (Shoot, "1H_Ranged_Shoot"),
            (Hit, "Hit_A Hit_B"),
            (Death, "Death_A Death_B"),
        ];
        expect(WEAPON_PACK, &rows);
    }

    #[test]
    fn synonyms_prefixes_and_libraries_are_understood() {
        expect(
            "static idle sprint die attack-melee-left attack-kick-left wheelchair-move-back walk",
            &[
                (Run, "sprint"),
                (Death, "die"),
                (Melee, "attack-melee-left attack-kick-left"),
                (Back, ""),
                (Hit, ""),
            ],
        );
        expect(
            "Armature|Rat_Walk Armature|Rat_Idle_HitReact Armature|Rat_Idle Armature|Rat_Bite",
            &[
                (Walk, "Armature|Rat_Walk"),
                (Idle, "Armature|Rat_Idle"),
                (Hit, "Armature|Rat_Idle_HitReact"),
                (Melee, "Armature|Rat_Bite"),
            ],
        );
        expect(
            "mixamo/run Walking/mixamo_com Dying/Take_001",
            &[(Run, "mixamo/run"), (Walk, "Walking/mixamo_com"), (Death, "Dying/Take_001")],
        );
    }

    #[test]
    fn a_model_that_does_not_walk_gets_about_as_it_can() {
        expect("Bat_Attack Bat_Flying", &[(Idle, "Bat_Flying"), (Walk, "Bat_Flying"), (Run, "")]);
        let fish = "Attack Out_Of_Water Swimming_Fast Swimming_Impulse Swimming_Normal";
        expect(fish, &[(Idle, "Swimming_Normal"), (Walk, "Swimming_Normal"), (Run, "Swimming_Fast")]);
        expect("Frog_Idle Frog_Jump", &[(Idle, "Frog_Idle"), (Walk, "Frog_Jump")]);
        expect("Idle Run Swim Jump", &[(Walk, ""), (Run, "Run")]);
        expect("idle power_off", &[(Death, "power_off")]);
    }

    #[test]
    fn a_clip_that_moves_wins_over_an_empty_take() {
        let pack = [
            "Dying/Take 001",
            "Dying/mixamo_com",
            "StandingMeleeAttack/mixamo_com",
            "StandingReactLarge/mixamo_com",
        ];
        let names = ClipNames::new(pack.map(String::from)).with_stills(|index| index == 0);
        let found = [Death, Melee, Hit, Idle].map(|role| names.for_role(role, role.usual_name()));
        assert_eq!(found, [vec![1], vec![2], vec![3], vec![]]);
        assert_eq!(names.named("Dying"), [1]);
    }

    #[test]
    fn a_clip_of_the_wanted_name_shares_its_role_only_with_numbered_variants() {
        assert_eq!(found("attack_heavy Attack2 Attack shoot", Melee, "attack"), "Attack Attack2");
        assert_eq!(found("Attack shoot", Shoot, "attack"), "Attack");
        assert_eq!(found(WEAPON_PACK, Run, "running b"), "Running_B");
        assert_eq!(found(WEAPON_PACK, Melee, "kick"), "Unarmed_Melee_Attack_Kick");
        assert_eq!(found(WEAPON_PACK, Idle, ""), "");
        assert_eq!(found(WEAPON_PACK, Run, "fly"), "");
    }

    #[test]
    fn case_and_punctuation_never_change_the_choice() {
        let names = |text: &str| ClipNames::new(text.split_whitespace().map(String::from));
        for seed in 0..50 {
            let mut random = Random::new(seed);
            let spelled = WEAPON_PACK.replace('_', ["-", ".", "__"][random.below(3)]);
            let spelled = if random.unit() < 0.5 { spelled.to_uppercase() } else { spelled.to_lowercase() };
            let spelled = spelled.replace(' ', [" ", " moves/", " Rig|"][random.below(3)]);
            for role in ClipRole::ALL {
                let choice = |text| names(text).for_role(role, role.usual_name());
                assert_eq!(choice(&spelled), choice(WEAPON_PACK), "{role:?}, seed {seed}");
            }
        }
    }
}

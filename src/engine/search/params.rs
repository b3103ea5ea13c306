//! The numbers that a tuner sets, each declared once with its range.
//!
//! Each is a constant in a normal build, and a UCI option under the `tune` feature. Margins are in `Score` units,
//! and reductions in 1024ths of a ply.

/// A parameter that a tuner can set. These are process-wide, and exist only in a tuning build.
#[cfg(feature = "tune")]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    pub value: &'static std::sync::atomic::AtomicI32,
}

#[cfg(feature = "tune")]
pub fn set(name: &str, value: i32) {
    for tunable in TUNABLES.iter().filter(|tunable| tunable.name == name) {
        tunable.value.store(value, std::sync::atomic::Ordering::Relaxed);
    }
}

macro_rules! tunables {
    ($($name:ident = $default:literal in $range:expr;)*) => {
        #[cfg(feature = "tune")]
        #[allow(non_upper_case_globals)]
        mod values {
            $(pub static $name: std::sync::atomic::AtomicI32 = std::sync::atomic::AtomicI32::new($default);)*
        }

        #[cfg(feature = "tune")]
        pub static TUNABLES: &[Tunable] =
            &[$(Tunable { name: stringify!($name), default: $default, range: $range, value: &values::$name }),*];

        $(
            #[inline(always)]
            pub fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return values::$name.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "tune"))]
                $default
            }
        )*
    };
}

tunables! {
    eval_scale_base = 716 in 400..=1100;
    eval_scale_material = 20 in 0..=50;
    correction_pawn = 36 in 0..=120;
    correction_non_pawn = 57 in 0..=140;
    correction_moves = 51 in 0..=140;
    correction_minors = 43 in 0..=140;
    correction_earlier_moves = 26 in 0..=120;
    correction_rate = 155 in 40..=400;

    aspiration_window = 12 in 5..=40;
    aspiration_growth = 38 in 10..=140;

    history_bonus = 238 in 60..=520;
    history_bonus_max = 2286 in 600..=4500;
    history_penalty = 263 in 40..=600;
    history_penalty_max = 1091 in 300..=3000;
    history_surprise = 191 in 0..=700;
    history_late_bonus = 21 in 0..=200;
    history_penalty_decay = 28 in 0..=120;
    history_kept = 110 in 16..=128;
    fail_low_bonus = 115 in 0..=320;
    eval_swing_weight = 9 in 0..=26;
    eval_swing_tempo = 13 in -60..=120;
    weight_plain = 83 in 0..=200;
    weight_one_ply = 69 in 0..=200;
    weight_two_plies = 62 in 0..=200;
    weight_four_plies = 25 in 0..=160;
    weight_pawns = 60 in 0..=200;
    order_check = 8451 in 0..=28000;
    order_threat = 6499 in 0..=24000;

    razor_base = 187 in 0..=700;
    razor_per_depth = 217 in 40..=560;
    reverse_futility_per_depth = 72 in 20..=140;
    reverse_futility_improving = 45 in 0..=160;
    reverse_futility_correction = 80 in 0..=280;
    reverse_futility_safe = 52 in 0..=160;
    reverse_futility_all_node = 14 in -50..=110;
    reverse_futility_quadratic = 14 in 0..=100;
    reverse_futility_blend = 44 in 0..=95;
    null_move_surplus = 134 in -100..=350;
    null_move_surplus_per_depth = 7 in 0..=30;
    null_move_reduction = 5065 in 2500..=8000;
    null_move_reduction_per_depth = 395 in 150..=650;
    null_move_eval_divisor = 169 in 60..=500;
    probcut_margin = 238 in 130..=500;
    probcut_improving = 64 in 0..=120;
    probcut_table_margin = 387 in 120..=800;
    hindsight_margin = 74 in 0..=280;

    late_move_base = 60 in 32..=150;
    late_move_quadratic = 15 in 4..=34;
    late_move_history = 5 in 0..=50;
    history_per_ply = 9960 in 3000..=24000;
    futility_base = 92 in 0..=280;
    futility_per_depth = 71 in 20..=180;
    futility_correction = 48 in 0..=260;
    futility_history = 13 in 0..=100;
    noisy_futility_base = 91 in -50..=330;
    noisy_futility_per_depth = 136 in 20..=340;
    history_prune_per_depth = 4540 in 1000..=13000;
    see_quiet = 33 in 8..=72;
    see_quiet_per_depth = 24 in 0..=160;
    see_noisy = 136 in 40..=280;
    quiescence_futility = 196 in 20..=460;
    quiescence_deficit = 15 in 0..=90;
    quiescence_see = 78 in -40..=250;
    quiescence_blend = 54 in 0..=95;
    stand_pat_blend = 43 in 0..=95;

    singular_margin = 10 in 4..=30;
    double_margin = 0 in -20..=40;
    double_margin_pv = 130 in 50..=300;
    double_correction = 32 in 0..=100;
    triple_margin = 30 in 0..=150;
    triple_margin_noisy = 40 in 0..=200;
    multicut_blend = 40 in 0..=95;
    shallow_singular_margin = 18 in -60..=130;
    negative_extension = 3 in 1..=4;

    reduction_base = 808 in 0..=2200;
    reduction_slope = 412 in 180..=680;
    reduction_searched = 258 in -700..=1500;
    reduction_noisy = 870 in -600..=2600;
    reduction_cut_node = 1717 in 0..=3500;
    reduction_not_improving = 881 in -300..=2300;
    reduction_noisy_hash_move = 610 in -800..=2200;
    reduction_child_cutoffs = 782 in -500..=2400;
    reduction_pv = 488 in -600..=2300;
    reduction_was_pv = 855 in -500..=2400;
    reduction_deep_entry = 695 in -600..=2200;
    reduction_above_alpha = 336 in -500..=1800;
    reduction_check = 692 in -800..=2400;
    reduction_escape = 222 in -1000..=1800;
    reduction_history = 78 in 0..=200;
    reduction_noisy_history = 118 in 0..=380;
    reduction_correction = 8 in 0..=26;
    reduction_material = 4 in -30..=45;
    reduction_per_move = 33 in -40..=120;
    reduction_failed_low = 572 in -800..=2400;
    reduction_alpha_raised = 655 in -800..=2400;
    reduction_deficit = 9 in -20..=56;
    doubtful_first_move = 3960 in 1000..=9000;
    deeper_margin = 46 in 0..=160;
    shallower_margin = 12 in 0..=50;
}

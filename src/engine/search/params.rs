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
    correction_pawn = 40 in 0..=120;
    correction_non_pawn = 64 in 0..=120;
    correction_moves = 52 in 0..=120;
    correction_minors = 54 in 0..=120;
    correction_earlier_moves = 35 in 0..=120;
    correction_rate = 140 in 40..=400;

    aspiration_window = 18 in 5..=30;
    aspiration_growth = 55 in 15..=100;

    history_bonus = 176 in 60..=350;
    history_bonus_max = 2041 in 800..=3000;
    history_penalty = 259 in 60..=500;
    history_penalty_max = 1152 in 600..=3000;
    history_surprise = 133 in 0..=400;
    history_penalty_decay = 22 in 0..=80;
    fail_low_bonus = 93 in 0..=200;
    eval_swing_weight = 7 in 0..=16;
    order_check = 8828 in 0..=20000;
    order_threat = 5448 in 0..=20000;

    razor_base = 221 in 100..=700;
    razor_per_depth = 231 in 100..=400;
    reverse_futility_per_depth = 92 in 35..=130;
    reverse_futility_improving = 49 in 20..=130;
    reverse_futility_correction = 71 in 0..=150;
    reverse_futility_safe = 29 in 0..=80;
    reverse_futility_quadratic = 14 in 0..=100;
    reverse_futility_blend = 53 in 20..=90;
    null_move_surplus = 178 in 0..=350;
    null_move_surplus_per_depth = 7 in 0..=30;
    null_move_reduction = 4862 in 3000..=7000;
    null_move_reduction_per_depth = 395 in 200..=500;
    null_move_eval_divisor = 198 in 120..=400;
    probcut_margin = 213 in 130..=350;
    probcut_improving = 58 in 0..=120;
    probcut_table_margin = 353 in 150..=600;
    hindsight_margin = 85 in 30..=200;

    late_move_base = 3 in 1..=6;
    late_move_quadratic = 14 in 8..=28;
    history_per_ply = 8100 in 3000..=14000;
    futility_base = 94 in 50..=280;
    futility_per_depth = 69 in 50..=160;
    noisy_futility_base = 73 in 50..=320;
    noisy_futility_per_depth = 136 in 60..=260;
    history_prune_per_depth = 4159 in 1000..=7000;
    see_quiet = 29 in 8..=45;
    see_noisy = 120 in 50..=180;
    quiescence_futility = 177 in 80..=350;
    quiescence_see = 46 in 0..=140;

    singular_margin = 16 in 8..=36;
    double_margin = 13 in 0..=40;
    double_margin_pv = 200 in 100..=300;
    triple_margin = 61 in 30..=200;
    shallow_singular_margin = 16 in 0..=100;
    negative_extension = 2 in 1..=3;

    reduction_base = 701 in 300..=1500;
    reduction_slope = 412 in 280..=560;
    reduction_noisy = 750 in 300..=1800;
    reduction_cut_node = 1817 in 800..=3200;
    reduction_not_improving = 777 in 0..=1400;
    reduction_noisy_hash_move = 776 in 0..=1800;
    reduction_child_cutoffs = 740 in 0..=1600;
    reduction_pv = 825 in 0..=1800;
    reduction_was_pv = 788 in 0..=1800;
    reduction_deep_entry = 695 in 0..=1500;
    reduction_check = 740 in 0..=1600;
    reduction_history = 104 in 40..=220;
    reduction_correction = 7 in 0..=20;
    reduction_per_move = 37 in 0..=100;
    reduction_failed_low = 381 in 0..=1400;
    reduction_alpha_raised = 468 in 0..=1400;
    reduction_deficit = 11 in 0..=64;
    deeper_margin = 49 in 20..=100;
    shallower_margin = 8 in 0..=24;
}

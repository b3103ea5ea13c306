//! Every tunable number of the search, declared once with its range.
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
    eval_scale_base = 680 in 400..=1100;
    eval_scale_material = 20 in 0..=50;
    correction_pawn = 44 in 0..=120;
    correction_non_pawn = 40 in 0..=120;
    correction_moves = 40 in 0..=120;
    correction_rate = 150 in 40..=400;

    aspiration_window = 12 in 5..=30;
    aspiration_growth = 40 in 15..=100;

    history_bonus = 170 in 60..=350;
    history_bonus_max = 1700 in 800..=3000;
    history_penalty = 220 in 60..=500;
    history_penalty_max = 1400 in 600..=3000;
    fail_low_bonus = 70 in 0..=200;
    eval_swing_weight = 6 in 0..=16;
    order_check = 8000 in 0..=20000;
    order_threat = 8000 in 0..=20000;

    razor_base = 320 in 100..=700;
    razor_per_depth = 240 in 100..=400;
    reverse_futility_per_depth = 68 in 35..=130;
    reverse_futility_improving = 62 in 20..=130;
    reverse_futility_doubt = 60 in 0..=150;
    null_move_surplus = 150 in 0..=350;
    null_move_surplus_per_depth = 12 in 0..=30;
    null_move_reduction = 5000 in 3000..=7000;
    null_move_eval_divisor = 220 in 120..=400;
    probcut_margin = 230 in 130..=350;
    probcut_improving = 55 in 0..=120;
    hindsight_margin = 90 in 30..=200;

    late_move_base = 3 in 1..=6;
    futility_base = 120 in 50..=280;
    futility_per_depth = 95 in 50..=160;
    noisy_futility_base = 130 in 50..=320;
    noisy_futility_per_depth = 130 in 60..=260;
    history_prune_per_depth = 3600 in 1000..=7000;
    see_quiet = 20 in 8..=45;
    see_noisy = 100 in 50..=180;
    quiescence_futility = 170 in 80..=350;
    quiescence_see = 50 in 0..=140;

    singular_margin = 16 in 8..=36;
    double_margin = 12 in 0..=40;
    double_margin_pv = 200 in 100..=300;
    triple_margin = 75 in 30..=200;

    reduction_base = 850 in 300..=1500;
    reduction_slope = 410 in 280..=560;
    reduction_noisy = 900 in 300..=1800;
    reduction_cut_node = 1800 in 800..=3200;
    reduction_not_improving = 700 in 0..=1400;
    reduction_noisy_hash_move = 950 in 0..=1800;
    reduction_child_cutoffs = 900 in 0..=1600;
    reduction_pv = 800 in 0..=1800;
    reduction_was_pv = 850 in 0..=1800;
    reduction_deep_entry = 700 in 0..=1500;
    reduction_check = 900 in 0..=1600;
    reduction_history = 110 in 40..=220;
    reduction_doubt = 7 in 0..=20;
    deeper_margin = 45 in 20..=100;
    shallower_margin = 9 in 0..=24;
}

//! The values of the `Variant` tag that leave the rules as they are.

/// Servers put their speeds and their kinds of start position here. FICS's `wild/0` and `wild/1` castle otherwise.
const CHESS: &str = "? standard chess normal classical classic orthodox regular none untimed unrated nonstandard \
                     correspondence daily live rapid blitz bullet ultrabullet lightning armageddon \
                     fromposition setup custom thematic odds oddschess nocastle shuffle chess324 \
                     wild/2 wild/3 wild/4 wild/5 wild/8 wild/8a \
                     960 chess960 freestyle freestylechess frc dfrc wild/fr";

pub fn has_ordinary_rules(variant: &str) -> bool {
    let name = variant.to_lowercase().replace([' ', '-', '_'], "");
    let name = name.strip_prefix("double").filter(|rest| rest.starts_with("fischer")).unwrap_or(&name);
    name.is_empty() || name.starts_with("fischer") || CHESS.split(' ').any(|known| known == name)
}

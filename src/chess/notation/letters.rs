//! The piece letters of other languages.

use std::borrow::Cow;
use std::str::FromStr;

const ENGLISH: [&str; 5] = ["K", "Q", "R", "B", "N"];
/// King, queen, rook, bishop and knight, for each group of languages.
const LANGUAGES: [(&str, &str); 13] = [
    ("en", "K Q R B N"),
    ("de da no sv", "K D T L S"),
    ("fr", "R D T F C"),
    ("es it ca", "R D T A C"),
    ("pt", "R D T B C"),
    ("nl", "K D T L P"),
    ("fi", "K D T L R"),
    ("pl", "K H W G S"),
    ("cs sk", "K D V S J"),
    ("hu", "K V B F H"),
    ("ro", "R D T N C"),
    ("tr", "\u{15e} V K F A"),
    ("ru", "\u{41a}\u{440} \u{424} \u{41b} \u{421} \u{41a}"),
];

/// How an input names the king, queen, rook, bishop and knight. The default is English.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Letters(Option<Vec<String>>);

/// A language's code, or the five letters.
impl FromStr for Letters {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_named = |codes: &str| codes.split(' ').any(|code| code.eq_ignore_ascii_case(text));
        let letters: Vec<String> = match LANGUAGES.iter().find(|(codes, _)| is_named(codes)) {
            Some((_, letters)) => letters.split(' ').map(String::from).collect(),
            None => text.chars().map(String::from).collect(),
        };
        let is_usable =
            |(at, letter): (usize, &String)| letter.starts_with(char::is_uppercase) && !letters[..at].contains(letter);
        if letters.len() != ENGLISH.len() || !letters.iter().enumerate().all(is_usable) {
            let codes = LANGUAGES.map(|(codes, _)| codes).join(" ");
            return Err(format!("give one of {codes}, or five capitals for king, queen, rook, bishop and knight"));
        }
        Ok(Self((letters != ENGLISH).then_some(letters)))
    }
}

impl Letters {
    /// A move in English letters. Two languages are never mixed, since French `R` is the king and English the rook.
    pub fn translate<'a>(&self, word: &'a str) -> Result<Cow<'a, str>, String> {
        let Some(letters) = &self.0 else { return Ok(word.into()) };
        let (mut english, mut rest) = (String::new(), word);
        while let Some(next) = rest.chars().next() {
            // The king comes first, so Russian's two-letter king is not taken for its knight.
            if let Some(at) = letters.iter().position(|letter| rest.starts_with(letter)) {
                english += ENGLISH[at];
                rest = &rest[letters[at].len()..];
            } else if next.is_uppercase() && next != 'O' || english.is_empty() && "kqrn".contains(next) {
                return Err(format!("{next} is not among the piece letters chosen, {}", letters.join(" ")));
            } else {
                english.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        Ok(english.into())
    }

    /// Advice for a move that cannot be read, if it has another language's letter.
    pub fn advice(word: &str) -> Option<String> {
        let letter = word.chars().find(|&c| c.is_uppercase() && !"KQRBNO".contains(c))?;
        let groups = LANGUAGES.iter().filter(|(_, letters)| letters.contains(letter));
        let codes: Vec<&str> = groups.map(|&(codes, _)| codes).collect();
        (!codes.is_empty()).then(|| format!("for another language's pieces, give --letters ({})", codes.join(" ")))
    }
}

#[cfg(test)]
mod tests {
    use super::Letters;

    #[test]
    fn letters_are_translated_and_never_mixed() {
        let translate =
            |letters: &str, word: &str| Ok::<_, String>(letters.parse::<Letters>()?.translate(word)?.to_string());
        for (letters, word, english) in [
            ("de", "Sxf3+", "Nxf3+"),
            ("FR", "Rd1", "Kd1"),
            ("es", "e8=D", "e8=Q"),
            ("nl", "O-O", "O-O"),
            ("ru", "\u{41a}\u{440}e2", "Ke2"),
            ("ru", "\u{41a}f3", "Nf3"),
            ("KDTLS", "Lb5", "Bb5"),
        ] {
            assert_eq!(translate(letters, word).as_deref(), Ok(english));
        }
        assert!(translate("fr", "Nf3").unwrap_err().contains("N is not among"));
        assert!(translate("KKTLS", "e4").unwrap_err().contains("five capitals"));
    }
}

//! A stream of bytes as a stream of text, whatever its encoding and line endings.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::PgnError;
use super::encoding::detect;

/// A longer line comes in pieces, each cut after a space.
const PIECE_BYTES: usize = 1 << 16;
const MAX_WORD_BYTES: usize = 1 << 20;
/// One name is too little to tell a code page by.
const SAMPLE_BYTES: u64 = 1 << 18;
const NOT_TEXT: &str = "it is not text: unpack it, or if it is UTF-16, give --encoding utf-16le or utf-16be";

pub struct Text<R> {
    /// UTF-8, if the encoding was given or has a byte-order mark.
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// What was read ahead as a sample.
    ahead: VecDeque<u8>,
    /// For the lines that are not UTF-8. A file that was joined from several may have both kinds.
    code_page: Option<&'static Encoding>,
    /// The note that a code page was guessed, until it is taken.
    pub guess: Option<PgnError>,
    line: usize,
    after_return: bool,
}

impl<R: Read> Text<R> {
    pub fn new(source: R, encoding: Option<&'static Encoding>) -> Self {
        let mut builder = DecodeReaderBytesBuilder::new();
        let source = builder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(source);
        let (source, ahead) = (BufReader::new(source), VecDeque::new());
        Self { source, ahead, code_page: None, guess: None, line: 1, after_return: false }
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        if let Some(byte) = self.ahead.pop_front() {
            return Ok(Some(byte));
        }
        Ok(self.source.fill_buf()?.first().copied().inspect(|_| self.source.consume(1)))
    }

    /// The code page of `line`, which is not UTF-8, and of all such lines after it.
    fn code_page(&mut self, line: &[u8]) -> io::Result<&'static Encoding> {
        if let Some(known) = self.code_page {
            return Ok(known);
        }
        let mut ahead = Vec::new();
        self.source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut ahead)?;
        // The sample must not end inside a character.
        self.source.by_ref().take(PIECE_BYTES as u64).read_until(b'\n', &mut ahead)?;
        let others = ahead.split_inclusive(|byte| b"\r\n".contains(byte)).filter(|line| str::from_utf8(line).is_err());
        let found = detect(&std::iter::once(line).chain(others).collect::<Vec<_>>().concat());
        let cause = format!("the text is not UTF-8, and is read as {}; --encoding names another", found.name());
        (self.ahead, self.guess) = (ahead.into(), Some(PgnError { line: self.line, cause }));
        Ok(self.code_page.insert(found))
    }

    /// Adds a line, or a piece of a long one, to `text`. Every line ending becomes `\n`. Returns false at the end.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.next_byte()? {
            let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            match byte {
                b'\n' if after_return => continue,
                b'\r' | b'\n' => bytes.push(b'\n'),
                0 => return Err(io::Error::other(NOT_TEXT)),
                _ if bytes.len() < MAX_WORD_BYTES => bytes.push(byte),
                _ => return Err(io::Error::other("it is not text: a word is longer than the limit of 1 MiB")),
            }
            if bytes.ends_with(b"\n") || byte == b' ' && bytes.len() > PIECE_BYTES {
                break;
            }
        }
        match str::from_utf8(&bytes) {
            Ok(line) => text.push_str(line),
            Err(_) => text.push_str(&self.code_page(&bytes)?.decode_without_bom_handling(&bytes).0),
        }
        self.line += usize::from(bytes.ends_with(b"\n"));
        Ok(!bytes.is_empty())
    }
}

/// All of `bytes` as text, with every kind of line ending made `\n`.
pub fn read_text(bytes: &[u8]) -> io::Result<String> {
    let (mut source, mut text) = (Text::new(bytes, None), String::new());
    while source.read_into(&mut text)? {}
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::read_text;

    #[test]
    fn encodings_and_line_endings_give_the_same_text() {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for bytes in [
            b"\xef\xbb\xbfRen\xc3\xa9\r\n\r\nR\xc3\xa9ti".to_vec(),
            b"Ren\xe9\r\rR\xc3\xa9ti".to_vec(),
            wide("\u{feff}Ren\u{e9}\r\n\nR\u{e9}ti", u16::to_le_bytes),
            wide("\u{feff}Ren\u{e9}\n\nR\u{e9}ti", u16::to_be_bytes),
        ] {
            assert_eq!(read_text(&bytes).unwrap(), "Ren\u{e9}\n\nR\u{e9}ti", "{bytes:?}");
        }
        assert!(read_text(&b"PK\x03\x04\x14\0"[..]).unwrap_err().to_string().contains("unpack"));
    }
}

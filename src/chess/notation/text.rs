//! A stream of bytes as a stream of text, whatever its encoding and line endings.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::decode;

/// A longer line comes in pieces, each cut after a space.
const PIECE_BYTES: usize = 1 << 16;
const MAX_WORD_BYTES: usize = 1 << 20;
const SNIFFED_BYTES: u64 = 4;

/// The source, with the bytes that were looked at put back, and UTF-16 turned into UTF-8.
type Transcoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

pub struct Text<R> {
    source: BufReader<Transcoded<R>>,
    after_return: bool,
}

impl<R: Read> Text<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let mut head = Vec::new();
        source.by_ref().take(SNIFFED_BYTES).read_to_end(&mut head)?;
        // Without a byte-order mark, UTF-16 shows by the zero half of each ASCII character.
        let encoding = match head[..] {
            [1..=u8::MAX, 0, 1..=u8::MAX, 0] => Some(UTF_16LE),
            [0, 1..=u8::MAX, 0, 1..=u8::MAX] => Some(UTF_16BE),
            _ => None,
        };
        let mut builder = DecodeReaderBytesBuilder::new();
        let source = builder.encoding(encoding).utf8_passthru(true).build(Cursor::new(head).chain(source));
        Ok(Self { source: BufReader::new(source), after_return: false })
    }

    /// Adds a line, or a piece of a long one, to `text`. Every line ending becomes `\n`. Returns false at the end.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let mut bytes = Vec::new();
        while let Some(&byte) = self.source.fill_buf()?.first() {
            self.source.consume(1);
            let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            match byte {
                b'\n' if after_return => continue,
                b'\r' | b'\n' => bytes.push(b'\n'),
                0 => return Err(io::Error::other("it is not text: unpack it, or save it as UTF-8")),
                _ if bytes.len() < MAX_WORD_BYTES => bytes.push(byte),
                _ => return Err(io::Error::other("it is not text: a word is longer than the limit of 1 MiB")),
            }
            if bytes.ends_with(b"\n") || byte == b' ' && bytes.len() > PIECE_BYTES {
                break;
            }
        }
        // Line by line, because joined files mix UTF-8 and Latin-1.
        text.push_str(&decode(&bytes));
        Ok(!bytes.is_empty())
    }
}

/// All of `bytes` as text, with every kind of line ending made `\n`.
pub fn read_text(bytes: &[u8]) -> io::Result<String> {
    let (mut source, mut text) = (Text::new(bytes)?, String::new());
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
            wide("Ren\u{e9}\n\nR\u{e9}ti", u16::to_le_bytes),
            wide("Ren\u{e9}\n\rR\u{e9}ti", u16::to_be_bytes),
        ] {
            assert_eq!(read_text(&bytes).unwrap(), "Ren\u{e9}\n\nR\u{e9}ti", "{bytes:?}");
        }
        assert!(read_text(&b"PK\x03\x04\x14\0"[..]).unwrap_err().to_string().contains("unpack"));
    }
}

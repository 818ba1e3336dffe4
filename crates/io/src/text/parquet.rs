//! A Parquet table as tab-separated text, a few rows at a time.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};

const BATCH_ROWS: usize = 1024;

pub struct Rows {
    file: SerializedFileReader<File>,
    /// The columns of single values. Lists are left out.
    flat: Vec<usize>,
    next_group: usize,
    readers: Vec<ColumnReader>,
    text: Cursor<Vec<u8>>,
}

impl Rows {
    pub fn open(file: File) -> io::Result<Self> {
        let file = SerializedFileReader::new(file).map_err(unreadable)?;
        let columns = file.metadata().file_metadata().schema_descr().columns();
        let flat: Vec<usize> = (0..columns.len()).filter(|&at| columns[at].max_rep_level() == 0).collect();
        let names: Vec<&str> = flat.iter().map(|&at| columns[at].name()).collect();
        let text = Cursor::new((names.join("\t") + "\n").into_bytes());
        Ok(Self { file, flat, next_group: 0, readers: Vec::new(), text })
    }

    /// The next rows as text, which is empty at the end of the file.
    fn next_batch(&mut self) -> Result<Vec<u8>, ParquetError> {
        loop {
            let columns: Vec<Cells> = self.readers.iter_mut().map(Cells::read).collect::<Result<_, _>>()?;
            let rows = columns.first().map_or(0, |cells| cells.bounds.len() - 1);
            if columns.iter().any(|cells| cells.bounds.len() != rows + 1) {
                return Err(ParquetError::General("its columns differ in length".into()));
            }
            let mut text = Vec::new();
            for row in 0..rows {
                for (at, Cells { bytes, bounds }) in columns.iter().enumerate() {
                    text.extend_from_slice(&bytes[bounds[row]..bounds[row + 1]]);
                    text.push(if at + 1 < columns.len() { b'\t' } else { b'\n' });
                }
            }
            if rows > 0 || self.next_group == self.file.num_row_groups() {
                return Ok(text);
            }
            let group = self.file.get_row_group(self.next_group)?;
            self.readers =
                self.flat.iter().map(|&at| group.get_column_reader(at)).collect::<Result<_, _>>()?;
            self.next_group += 1;
        }
    }
}

impl Read for Rows {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            self.text = Cursor::new(self.next_batch().map_err(unreadable)?);
        }
        self.text.read(buffer)
    }
}

fn unreadable(error: ParquetError) -> io::Error {
    io::Error::other(format!(
        "the Parquet file cannot be read ({error}). Copy it again, or save it with Snappy, Zstandard or no compression"
    ))
}

/// One column of a batch, as text.
struct Cells {
    bytes: Vec<u8>,
    bounds: Vec<usize>,
}

impl Cells {
    fn read(reader: &mut ColumnReader) -> Result<Self, ParquetError> {
        let mut digits = zmij::Buffer::new();
        match reader {
            ColumnReader::BoolColumnReader(it) => Self::of(it, |out, value| write!(out, "{value}")),
            ColumnReader::Int32ColumnReader(it) => Self::of(it, |out, value| write!(out, "{value}")),
            ColumnReader::Int64ColumnReader(it) => Self::of(it, |out, value| write!(out, "{value}")),
            ColumnReader::FloatColumnReader(it) => {
                Self::of(it, |out, &value| out.write_all(digits.format(value).as_bytes()))
            }
            ColumnReader::DoubleColumnReader(it) => {
                Self::of(it, |out, &value| out.write_all(digits.format(value).as_bytes()))
            }
            ColumnReader::ByteArrayColumnReader(it) => Self::of(it, |out, value| {
                let plain =
                    |&byte: &u8| if matches!(byte, b'\t' | b'\n' | b'\r' | b'"') { b' ' } else { byte };
                out.extend(value.data().iter().map(plain));
                Ok(())
            }),
            // Times, decimals and the like. As text they are not taken for values.
            ColumnReader::Int96ColumnReader(it) => Self::of(it, |out, _| out.write_all(b"binary")),
            ColumnReader::FixedLenByteArrayColumnReader(it) => {
                Self::of(it, |out, _| out.write_all(b"binary"))
            }
        }
    }

    fn of<T: DataType>(
        reader: &mut ColumnReaderImpl<T>,
        mut write: impl FnMut(&mut Vec<u8>, &T::T) -> io::Result<()>,
    ) -> Result<Self, ParquetError> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (rows, ..) = reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut values)?;
        // Values are given only for the rows of the highest level. A column without nulls has no levels.
        let (full, mut values) = (levels.iter().max().copied(), values.iter());
        let mut cells = Self { bytes: Vec::new(), bounds: vec![0] };
        for row in 0..rows {
            if levels.get(row).copied() == full
                && let Some(value) = values.next()
            {
                write(&mut cells.bytes, value)?;
            }
            cells.bounds.push(cells.bytes.len());
        }
        Ok(cells)
    }
}

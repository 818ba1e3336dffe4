//! The largest inputs that are read. Each is well above real use.

/// Bytes in one line of text, or in one row of a table.
pub const LINE_BYTES: u64 = 16 << 20;
/// Bytes of one file, unpacked.
pub const FILE_BYTES: u64 = 4 << 30;
/// Bytes of a search engine's report of precursors, unpacked. Its rows are not kept, nor limited in number.
pub const REPORT_BYTES: u64 = 1 << 40;
/// Bytes of a workbook, unpacked. Workbooks are read whole.
pub const WORKBOOK_BYTES: u64 = 512 << 20;
/// Columns of a table.
pub const COLUMNS: usize = 100_000;
/// Rows of a table.
pub const ROWS: u64 = 50_000_000;
/// Values in one table of profiles, missing ones included.
pub const VALUES: usize = 200_000_000;
/// Distinct names in one column of a file.
pub const NAMES: usize = 1_000_000;
/// Proteins of all sources together.
pub const PROTEINS: usize = 100_000;
/// Experiments stacked in one file, or replicates in one cell.
pub const STACKED: usize = 500;

//! What can be told from a name alone: its members, its kind, and whether it is no protein at all.

/// Why a name stands for no protein. Of several reasons, the first is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reject {
    Total,
    Decoy,
    Contaminant,
    Date,
    Garbled,
    Ambiguous,
    Unknown,
    Blank,
}

impl Reject {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Total => "row of totals",
            Self::Decoy => "decoy",
            Self::Contaminant => "contaminant",
            Self::Date => "name turned into a date by a spreadsheet",
            Self::Garbled => "name with a line break, or with thousands separators",
            Self::Ambiguous => "name shared by several genes",
            Self::Unknown => "name not in the identifier map",
            Self::Blank => "no name",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Number,
    Ensembl,
    UniProt,
    Symbol,
}

impl Kind {
    pub fn of(name: &str) -> Self {
        if is_digits(name) {
            Self::Number
        } else if is_accession(name) {
            Self::UniProt
        } else if is_ensembl(name) {
            Self::Ensembl
        } else {
            Self::Symbol
        }
    }

    /// The kind of the first member of a cell, if it has one.
    pub fn of_cell(cell: &str) -> Option<Self> {
        members(cell).ok().filter(|members| members[0] != "NA").map(|members| Self::of(members[0]))
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Number => "Entrez",
            Self::Ensembl => "Ensembl",
            Self::UniProt => "UniProt",
            Self::Symbol => "symbol",
        }
    }
}

const BLANKS: [&str; 13] =
    ["", "-", "--", "---", "?", ".", "N/A", "#N/A", "<NA>", "NaN", "None", "null", "unknown"];
const DECOYS: [&str; 7] = ["REV__", "rev_", "REV_sp|", "REV_tr|", "Reverse_", "reverse_", "XXX_"];
const CONTAMINANTS: [&str; 6] = ["con__", "contam_", "cont_", "contaminant_", "crap-", "crap_"];

/// The members of a protein group, in the order written, as bare identifiers. There is at least one.
pub fn members(cell: &str) -> Result<Vec<&str>, Reject> {
    if is_date(cell) {
        return Err(Reject::Date);
    }
    if is_total(cell) {
        return Err(Reject::Total);
    }
    if is_grouped_number(cell) {
        return Err(Reject::Garbled);
    }
    let (mut members, mut dated) = (Vec::new(), false);
    for part in split(cell) {
        let part = part.trim().trim_start_matches(['\'', '>']);
        let starts =
            |text: &str, start: &str| text.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start));
        let name = bare(part);
        if DECOYS.iter().any(|start| part.starts_with(start)) || starts(part, "decoy_") {
            if members.is_empty() {
                return Err(Reject::Decoy);
            }
        } else if CONTAMINANTS.iter().any(|start| starts(part, start) || starts(name, start)) {
            return Err(Reject::Contaminant);
        } else if name.contains(char::is_control) {
            return Err(Reject::Garbled);
        } else if is_date(name) {
            dated = true;
        } else if !BLANKS.iter().any(|blank| name.eq_ignore_ascii_case(blank)) {
            members.push(name);
        }
    }
    if members.is_empty() { Err(if dated { Reject::Date } else { Reject::Blank }) } else { Ok(members) }
}

fn split(cell: &str) -> Vec<&str> {
    // Plant genes are named like `PIP1;2`.
    if cell.split_once(';').is_some_and(|(gene, copy)| copy.len() <= 2 && is_digits(copy) && !is_digits(gene))
    {
        return vec![cell];
    }
    let mut parts = Vec::new();
    for part in cell.split(';') {
        let is_fasta = ["sp|", "tr|", "gi|"].iter().any(|database| part.contains(database));
        match is_fasta {
            true if part.trim().contains(' ') => parts.push(part),
            true => parts.extend(part.split(',')),
            false => parts.extend(part.split([',', '|']).flat_map(|part| part.split("///"))),
        }
    }
    parts
}

/// Takes off a FASTA header's frame, an isoform, a version, or the `.0` of a number read as a float.
fn bare(name: &str) -> &str {
    let framed = name.strip_prefix("sp|").or_else(|| name.strip_prefix("tr|"));
    let name = framed.and_then(|rest| rest.split('|').next()).unwrap_or(name).trim();
    let name = name.strip_prefix("UniProtKB:").or_else(|| name.strip_prefix("uniprotkb:")).unwrap_or(name);
    let Some((start, rest)) = name.split_once(['-', '.']) else { return name };
    let is_float = is_digits(start) && name[start.len()..].trim_end_matches('0') == ".";
    let is_form = is_accession(start) && (is_digits(rest) || rest.contains("PRO_"));
    if is_float || is_form || is_ensembl(start) && is_digits(rest) { start } else { name }
}

/// Whether a row or a column is named like a spreadsheet's summary.
pub fn is_total(name: &str) -> bool {
    let totals = ["total", "totals", "grand total", "totalcount", "sum", "average", "mean"];
    totals.iter().any(|total| name.trim_end_matches(':').eq_ignore_ascii_case(total))
}

/// `728,378` is one Entrez identifier that a spreadsheet formatted, or two; as either it may be the wrong gene.
fn is_grouped_number(cell: &str) -> bool {
    let mut groups = cell.split([',', '.', ' ', '\u{a0}', '\u{202f}']);
    let leads =
        groups.next().is_some_and(|first| first.len() <= 3 && first.len() < cell.len() && is_digits(first));
    leads && groups.all(|group| group.len() == 3 && is_digits(group))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// UniProt's published pattern.
fn is_accession(name: &str) -> bool {
    let is_block = |block: &[u8]| {
        block[..3].iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            && block[3].is_ascii_digit()
    };
    match name.as_bytes() {
        [b'O'..=b'Q', b'0'..=b'9', rest @ ..] => rest.len() == 4 && is_block(rest),
        [b'A'..=b'Z', b'0'..=b'9', rest @ ..] if matches!(rest.len(), 4 | 8) => {
            rest.chunks(4).all(|block| block[0].is_ascii_uppercase() && is_block(block))
        }
        _ => false,
    }
}

fn is_ensembl(name: &str) -> bool {
    name.starts_with("ENS") && name.len() >= 15 && name.get(name.len() - 11..).is_some_and(is_digits)
}

/// `2-Sep`, `Mar-01`, `2019-09-02` or `02/09/2019`, but not the worm's genes `sep-1` and `oct-2`.
fn is_date(name: &str) -> bool {
    const MONTHS: [&str; 18] = [
        "jan", "feb", "mar", "march", "mrz", "mär", "mars", "apr", "may", "jun", "jul", "aug", "sep", "sept",
        "oct", "okt", "nov", "dec",
    ];
    if name.len() > 24 || !name.contains(['-', '/', '.', ' ']) {
        return false;
    }
    let is_month = |text: &str| MONTHS.contains(&&*text.to_lowercase()) || text == "Dez";
    let is_day = |text: &str| text.len() <= 2 && is_digits(text);
    let parts: Vec<&str> =
        name.split(['-', '/', '.', ' ', 'T', ':']).filter(|part| !part.is_empty()).collect();
    let words: Vec<&str> = name.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty()).collect();
    match (&words[..], &parts[..]) {
        ([day, month, ..], _) if is_day(day) && is_month(month) => true,
        ([month, day, ..], _) if is_month(month) && is_digits(day) => {
            day.starts_with('0') || month.starts_with(char::is_uppercase)
        }
        (_, [a, b, c, ..]) => is_digits(a) && is_day(b) && is_digits(c) && (is_day(a) || is_day(c)),
        _ => false,
    }
}

/// Whether a number among symbols is a spreadsheet's count of days to a date from 2000 to 2030.
pub fn is_day_number(name: &str) -> bool {
    name.parse().is_ok_and(|days: u32| (36_526..47_848).contains(&days))
}

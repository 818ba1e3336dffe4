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
    let (mut members, mut dated) = (Vec::<&str>::new(), false);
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
            // A late contaminant only shares peptides with the leading protein, unless it is that protein.
            if members.first().is_none_or(|&first| mentions(part, first)) {
                return Err(Reject::Contaminant);
            }
        } else if name.contains(char::is_control) {
            return Err(Reject::Garbled);
        } else if is_date(name) {
            dated = true;
        } else if !is_blank(name) {
            members.push(name);
        }
    }
    if members.is_empty() { Err(if dated { Reject::Date } else { Reject::Blank }) } else { Ok(members) }
}

/// Whether a contaminant's name holds `protein`, as `CON__P35908v2` holds `P35908`.
fn mentions(contaminant: &str, protein: &str) -> bool {
    let is_whole = |(at, _)| {
        !contaminant[..at].ends_with(char::is_alphanumeric)
            && !contaminant[at + protein.len()..]
                .starts_with(|c: char| c.is_ascii_digit() || c.is_uppercase())
    };
    contaminant.match_indices(protein).any(is_whole)
}

fn split(cell: &str) -> Vec<&str> {
    let is_word =
        |text: &str| Kind::of(text.trim()) == Kind::Symbol && text.trim() != "NA" && !is_blank(text.trim());
    // Plant genes are named like `PIP1;2`, yeast's like `ARG5,6`, and enzymes like `1,4-beta-xylanase`.
    let is_copy = |gene: &str, copy: &str| copy.len() <= 2 && is_digits(copy) && is_word(gene);
    let is_numbered = |a: &str, b: &str| is_digits(b) && is_word(a) || is_digits(a) && is_word(b);
    let mut parts = Vec::new();
    for part in split_unless(cell, ';', is_copy) {
        let is_fasta = ["sp|", "tr|", "gi|"].iter().any(|database| part.contains(database));
        match is_fasta {
            true if part.trim().contains(' ') => parts.push(part),
            true => parts.extend(part.split(',')),
            false => {
                for part in part.split('|').flat_map(|part| part.split("///")) {
                    parts.extend(split_unless(part, ',', |a, b| is_numbered(a, b) || is_prose(a, b)));
                }
            }
        }
    }
    parts
}

/// Splits at each separator, unless the texts on its two sides are of one name.
fn split_unless(text: &str, separator: char, is_one: impl Fn(&str, &str) -> bool) -> Vec<&str> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    for (before, after) in text.split(separator).zip(text.split(separator).skip(1)) {
        end += before.len() + 1;
        if !is_one(before.trim(), after.trim_end()) {
            parts.push(&text[start..end - 1]);
            start = end;
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Whether a comma is punctuation, as in `Actin, cytoplasmic 1` or `Tubulin, gamma`.
fn is_prose(before: &str, after: &str) -> bool {
    let is_word = |word: &str| word.len() > 4 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    before.contains(' ') || after.trim().contains(' ') || after.strip_prefix(' ').is_some_and(is_word)
}

fn is_blank(name: &str) -> bool {
    BLANKS.iter().any(|blank| name.eq_ignore_ascii_case(blank))
}

/// Takes off a FASTA header's frame, an isoform, a gene model, a version, or the `.0` of a number read as a float.
fn bare(name: &str) -> &str {
    let framed = name.strip_prefix("sp|").or_else(|| name.strip_prefix("tr|"));
    let name = framed.and_then(|rest| rest.split('|').next()).unwrap_or(name).trim();
    let name = name.strip_prefix("UniProtKB:").or_else(|| name.strip_prefix("uniprotkb:")).unwrap_or(name);
    if let Some(locus) = locus(name) {
        return locus;
    }
    let Some((start, rest)) = name.split_once(['-', '.']) else { return name };
    let is_float = is_digits(start) && name[start.len()..].trim_end_matches('0') == ".";
    let is_form = is_accession(start) && (is_digits(rest) || rest.contains("PRO_"));
    if is_float || is_form || is_ensembl(start) && is_digits(rest) { start } else { name }
}

/// The locus of a plant's gene model, as in `AT1G01010.2`, `Cre01.g000050.t1.2` or `Zm00001d027230_P001`, or a
/// RefSeq protein without its version. Other names with a number after a point, as `AC3.10`, are genes of their own.
fn locus(name: &str) -> Option<&str> {
    let is_locus = |stem: &str| {
        let lead = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_chromosome = |text: &str| {
            text.contains(|c: char| c.is_ascii_digit())
                || ["ATC", "ATM"].iter().any(|own| text.eq_ignore_ascii_case(own))
        };
        stem.len() - lead.len() >= 5
            && (lead.strip_suffix(['g', 'G']).is_some_and(is_chromosome)
                || lead.starts_with("Zm0")
                || ["NP_", "XP_", "YP_", "WP_"].contains(&lead))
    };
    let is_model = |rest: &str| match rest.strip_prefix('.') {
        Some(rest) => rest.split('.').all(|part| part == "p" || is_digits(part.trim_prefix('t'))),
        None => ["_P", "_T"].iter().any(|mark| rest.strip_prefix(mark).is_some_and(is_digits)),
    };
    let mut cuts = name.match_indices(['.', '_']).map(|(at, _)| name.split_at(at));
    cuts.find(|(stem, rest)| is_locus(stem) && is_model(rest)).map(|(stem, _)| stem)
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

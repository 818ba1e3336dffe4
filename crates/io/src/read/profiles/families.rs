//! Fractions are a family of headers that differ in a number. Replicates side by side are a family each.

use std::collections::{BTreeMap, BTreeSet};

use super::likeness::Columns;
use super::numbering::{Mark, Numbering, natural, terms};

#[derive(Clone, Default)]
pub struct Family {
    /// Each column and its number, in elution order.
    members: Vec<(usize, f64)>,
    /// Which of a header's numbers is the fraction's.
    slot: usize,
}

impl Family {
    pub fn columns(&self) -> Vec<usize> {
        self.members.iter().map(|member| member.0).collect()
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    fn first(&self) -> usize {
        self.members[0].0
    }

    fn numbers(&self) -> BTreeSet<u64> {
        self.members.iter().map(|member| member.1.to_bits()).collect()
    }

    fn shared(&self, other: &Self) -> usize {
        self.numbers().intersection(&other.numbers()).count()
    }

    fn column_at(&self, number: f64) -> Option<usize> {
        self.members.iter().find(|member| member.1 == number).map(|member| member.0)
    }

    /// A few repeats are fractions that were run twice.
    fn is_one_series(&self) -> bool {
        self.numbers().len() * 3 > self.len() * 2
    }
}

/// The families of some headers, in the order of their first columns.
pub struct Families<'a> {
    names: &'a [String],
    headers: Vec<Numbering>,
    pub all: Vec<Family>,
}

impl<'a> Families<'a> {
    /// Every header that holds a number is in one family, which may have no other member.
    pub fn of(names: &'a [String]) -> Self {
        let mut headers: Vec<Numbering> = names.iter().map(|name| Numbering::of(name)).collect();
        // Under a row of titles, replicates have the very same headers.
        let mut seen = BTreeMap::<&str, f64>::new();
        for (name, header) in names.iter().zip(&mut headers).filter(|(_, header)| !header.numbers.is_empty())
        {
            let times = seen.entry(name).or_default();
            *times += 1.0;
            header.numbers.push((*times, Mark::Replicate));
        }
        let mut templates = BTreeMap::<&[String], Vec<usize>>::new();
        for (column, header) in headers.iter().enumerate().filter(|(_, header)| !header.numbers.is_empty()) {
            templates.entry(&header.template).or_default().push(column);
        }
        let all = templates.values().flat_map(|columns| series(&headers, columns)).collect();
        let mut this = Self { names, headers, all };
        this.join_fragments();
        for family in &mut this.all {
            if family.is_one_series() {
                family.members.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            } else {
                family.members.sort_by(|a, b| natural(&names[a.0], &names[b.0]));
            }
        }
        this.all.sort_by_key(|family| family.members.iter().map(|member| member.0).min());
        this
    }

    /// Puts reruns such as `F07_b`, and stretches that were named otherwise, into their family.
    fn join_fragments(&mut self) {
        let mut fragments = std::mem::take(&mut self.all);
        fragments.sort_by_key(|family| std::cmp::Reverse(family.len()));
        let mut joined: Vec<Family> = Vec::new();
        for fragment in fragments {
            let name = &self.names[fragment.first()];
            let common = |family: &Family| {
                name.bytes().zip(self.names[family.first()].bytes()).take_while(|(a, b)| a == b).count()
            };
            let hosts = joined.iter_mut().take(crate::limits::STACKED);
            let hosts = hosts.filter_map(|host| Some((self.as_part_of(&fragment, host)?, host)));
            match hosts.max_by_key(|(_, host)| common(host)) {
                Some((part, host)) => host.members.extend(part.members),
                None => joined.push(fragment),
            }
        }
        self.all = joined;
    }

    fn as_part_of(&self, fragment: &Family, host: &Family) -> Option<Family> {
        let (own, other) = (&self.headers[fragment.first()], &self.headers[host.first()]);
        let ending = (own.template.strip_prefix(&other.template[..]))
            .or_else(|| other.template.strip_prefix(&own.template[..]));
        let mark = other.numbers[host.slot].1;
        let number = |header: &Numbering| match ending {
            Some(_) => header.numbers.get(host.slot).map(|number| number.0),
            None => header.marked(mark).filter(|_| matches!(mark, Mark::Fraction | Mark::Well)),
        };
        let members =
            fragment.members.iter().map(|&(column, _)| Some((column, number(&self.headers[column])?)));
        let part = Family { members: members.collect::<Option<_>>()?, slot: host.slot };
        let is_suffix = |ending: &[String]| !ending.is_empty() && ending.iter().all(|word| word.len() == 1);
        // A plate's well is a run, however the rest of its name was typed.
        let is_rerun = part.len() * 5 <= host.len() && ending.map_or(mark == Mark::Well, is_suffix);
        let adjoins = || part.members.iter().any(|a| host.members.iter().any(|b| (a.1 - b.1).abs() <= 2.0));
        ((is_rerun || part.shared(host) == 0) && adjoins()).then_some(part)
    }

    /// Joins the rows of a plate, or TMT plexes, where each goes on from the end of the last.
    pub fn join_continuations(&mut self, values: &Columns) {
        if self.all.len() < 2 {
            return;
        }
        let row = |family: &Family| {
            let template = &self.headers[family.first()].template;
            let at = template.iter().enumerate().filter(|(_, word)| *word == "#").nth(family.slot)?.0;
            let row = template.get(at.checked_sub(1)?).filter(|row| matches!(row.as_bytes(), [b'a'..=b'p']));
            row.filter(|_| family.members.iter().all(|member| member.1 < 25.0))
        };
        let mut families: Vec<&Family> = self.all.iter().collect();
        let are_rows =
            families.iter().filter_map(|family| row(family)).collect::<BTreeSet<_>>().len() == families.len();
        if are_rows {
            families.sort_by_key(|family| row(family));
        }
        let members: Vec<(usize, f64)> = families.iter().flat_map(|family| family.members.clone()).collect();
        let whole = Family { members, slot: families[0].slot };
        let shapes = values.shapes(&whole.columns());
        let joints = families.array_windows().map(|[a, b]| (a.members[a.len() - 1].0, b.first()));
        let twins = families.array_windows().flat_map(|[a, b]| {
            a.members.iter().filter_map(|&(column, number)| Some((column, b.column_at(number)?)))
        });
        let (joint, twin) = (shapes.mean_correlation(joints), shapes.mean_correlation(twins));
        let stem = |family: &Family| self.headers[family.first()].stem();
        let are_akin = families.iter().all(|family| stem(family) == stem(families[0]));
        let are_replicates = self.headers[whole.first()].stem().iter().any(|word| word.starts_with("rep"));
        let continues = if are_rows {
            twin < joint.max(0.3) + 0.1
        } else {
            !are_replicates && values.rows() >= 20 && joint > twin.max(0.2) + 0.3
        };
        if are_akin && continues {
            self.all = vec![whole];
        }
    }

    /// Takes out the families that are too small beside the largest to be fractions.
    pub fn remove_minor(&mut self) {
        let most = self.all.iter().map(Family::len).max().unwrap_or(0);
        self.all.retain(|family| match family.len() {
            ..=1 => false,
            size @ ..=3 => size * 2 > most,
            size @ ..=5 => size * 5 > most,
            _ => true,
        });
    }

    /// Takes out the families that hold the means or sums of neighbouring ones, and gives their columns.
    pub fn remove_summaries(&mut self, values: &Columns) -> Vec<usize> {
        let mut removed = Vec::new();
        for at in (0..self.all.len()).rev() {
            let summarises = |parts: &[Family]| {
                let with_parts = |&(column, number): &(usize, f64)| {
                    (column, parts.iter().filter_map(|part| part.column_at(number)).collect())
                };
                values.are_summaries(&self.all[at].members.iter().map(with_parts).collect::<Vec<_>>())
            };
            let has_parts = |side: &[Family]| (2..=side.len()).any(|size| side.windows(size).any(summarises));
            // The search is cubic in the families.
            if self.all.len() <= 24 && (has_parts(&self.all[..at]) || has_parts(&self.all[at + 1..])) {
                removed.extend(self.all.remove(at).columns());
            }
        }
        removed
    }

    /// Whether the families cover the same fractions.
    pub fn are_parallel(&self) -> bool {
        self.all
            .iter()
            .all(|family| family.shared(&self.all[0]) * 2 >= family.len().min(self.all[0].len()).max(3))
    }

    /// Whether the families differ only in a number or a letter, as `rep1_F01` and `rep2_F01` do.
    pub fn are_replicates(&self) -> bool {
        let outline = |family: &Family| {
            let header = &self.headers[family.first()];
            (header.stem(), header.template.iter().filter(|word| *word != "#").count())
        };
        self.are_parallel() && self.all.iter().all(|family| outline(family) == outline(&self.all[0]))
    }

    /// What tells each family from the others, or else its position from 1.
    pub fn labels(&self) -> Vec<String> {
        let common = |family: &Family| {
            let mut common = terms(&self.names[family.first()]);
            for other in family.members.iter().map(|member| terms(&self.names[member.0])) {
                common.retain(|term| other.contains(term));
            }
            common
        };
        let common: Vec<Vec<String>> = self.all.iter().map(common).collect();
        let label = |own: &Vec<String>| {
            let telling = own.iter().filter(|term| !common.iter().all(|other| other.contains(term)));
            telling.cloned().collect::<Vec<_>>().join("_")
        };
        let labels: Vec<String> = common.iter().map(label).collect();
        if labels.iter().filter(|label| !label.is_empty()).collect::<BTreeSet<_>>().len() == labels.len() {
            labels
        } else {
            (1..=labels.len()).map(|number| number.to_string()).collect()
        }
    }
}

/// Splits the columns of one template into replicates, if some of their other numbers make a clean grid.
fn series(headers: &[Numbering], columns: &[usize]) -> Vec<Family> {
    let marks: Vec<Mark> = headers[columns[0]].numbers.iter().map(|number| number.1).collect();
    let numbers = |slot: usize| columns.iter().map(move |&column| headers[column].numbers[slot].0);
    let distinct: Vec<usize> =
        (0..marks.len()).map(|slot| numbers(slot).map(f64::to_bits).collect::<BTreeSet<_>>().len()).collect();
    let varying: Vec<usize> = (0..marks.len()).filter(|&slot| distinct[slot] > 1).collect();
    // The first of the slots that take the most values, or nearly.
    let richest = |fits: &dyn Fn(usize) -> bool| {
        let slots = || varying.iter().copied().filter(|&slot| fits(slot));
        let most = slots().map(|slot| distinct[slot]).max()?;
        slots().find(|&slot| distinct[slot] * 3 > most * 2)
    };
    let is_channel = |slot: usize| numbers(slot).all(|number| (126.0..136.0).contains(&number));
    let slot = richest(&|slot| marks[slot] == Mark::Fraction || is_channel(slot))
        .or_else(|| richest(&|slot| marks[slot] == Mark::Well))
        // Dates and the counts of injections are large.
        .or_else(|| {
            richest(&|slot| marks[slot] != Mark::Replicate && numbers(slot).all(|number| number < 1000.0))
        })
        .or_else(|| richest(&|_| true))
        .or_else(|| marks.iter().position(|&mark| mark == Mark::Fraction))
        .unwrap_or(marks.len() - 2);
    let whole = Family { members: columns.iter().copied().zip(numbers(slot)).collect(), slot };
    if whole.is_one_series() {
        return vec![whole];
    }
    let mut others: Vec<usize> = varying.into_iter().filter(|&other| other != slot).collect();
    others.sort_by_key(|&other| marks[other] != Mark::Replicate);
    others.truncate(6);
    let mut choices: Vec<u32> = (1..1 << others.len()).collect();
    choices.sort_by_key(|choice| choice.count_ones());
    let grid = |choice: u32| {
        let slots =
            || others.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1).map(|(_, &slot)| slot);
        let mut parts = BTreeMap::<Vec<u64>, Family>::new();
        for &member in &whole.members {
            let key = slots().map(|slot| headers[member.0].numbers[slot].0.to_bits()).collect();
            parts.entry(key).or_insert_with(|| Family { slot, ..Family::default() }).members.push(member);
        }
        let is_stated = slots().all(|slot| marks[slot] == Mark::Replicate);
        let is_clean = |part: &Family| {
            let covered = part.numbers().len();
            covered * 10 >= part.len() * 9 && covered > 1 && (is_stated || covered * 3 >= distinct[slot] * 2)
        };
        parts.values().all(is_clean).then(|| parts.into_values().collect())
    };
    choices.into_iter().find_map(grid).unwrap_or_else(|| vec![whole.clone()])
}

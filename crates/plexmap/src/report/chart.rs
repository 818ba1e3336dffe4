//! Line and bar charts as SVG, in one style.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Okabe and Ito's colours, which people with colour blindness can tell apart.
pub const BLUE: RGBColor = RGBColor(0, 114, 178);
pub const SKY: RGBColor = RGBColor(86, 180, 233);
pub const ORANGE: RGBColor = RGBColor(230, 159, 0);
pub const VERMILION: RGBColor = RGBColor(178, 62, 0);
pub const GREEN: RGBColor = RGBColor(0, 158, 115);
pub const PURPLE: RGBColor = RGBColor(204, 121, 167);
pub const INK: RGBColor = RGBColor(29, 39, 51);
const GRID: RGBColor = RGBColor(228, 232, 237);

const WIDTH: u32 = 500;
const PLOT_HEIGHT: u32 = 280;
const ROW: u32 = 21;
const FONT: (&str, u32) = ("sans-serif", 17);
const LONGEST_LABEL: usize = 28;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub struct Series<T> {
    pub label: String,
    pub colour: RGBColor,
    pub values: Vec<T>,
}

/// Lines in the unit square. With `diagonal`, the points are marked and compared with y = x.
pub fn lines(series: &[Series<[f32; 2]>], axes: [&str; 2], diagonal: bool) -> Result<String> {
    with_legend(series, |area| {
        let mut chart = frame(area).build_cartesian_2d(0f32..1f32, 0f32..1f32)?;
        styled(&mut chart.configure_mesh(), axes).x_labels(6).y_labels(6).draw()?;
        if diagonal {
            chart.draw_series(DashedLineSeries::new([(0.0, 0.0), (1.0, 1.0)], 5, 5, INK.mix(0.5).into()))?;
        }
        for line in series.iter().rev() {
            let points = line.values.iter().filter(|[x, y]| (x + y).is_finite()).map(|&[x, y]| (x, y));
            let style = line.colour.filled().stroke_width(2);
            chart.draw_series(LineSeries::new(points, style).point_size(if diagonal { 3 } else { 0 }))?;
        }
        Ok(())
    })
}

/// A column for each of `categories`, stacked from the series' counts.
pub fn stacked(series: &[Series<usize>], categories: &[&str], axes: [&str; 2]) -> Result<String> {
    let total = |at: usize| series.iter().map(|part| part.values[at]).sum::<usize>();
    let top = (0..categories.len()).map(total).max().unwrap_or(0).max(4);
    with_legend(series, |area| {
        // Segmented ranges include their end.
        let columns = (0..categories.len() - 1).into_segmented();
        let mut chart = frame(area).build_cartesian_2d(columns, 0..top + top.div_ceil(20))?;
        styled(&mut chart.configure_mesh(), axes)
            .disable_x_mesh()
            .x_labels(categories.len())
            .x_label_formatter(&|column| match column {
                SegmentValue::CenterOf(at) => categories.get(*at).copied().unwrap_or_default().into(),
                _ => String::new(),
            })
            .y_labels(6)
            .draw()?;
        for at in 0..categories.len() {
            let mut base = 0;
            chart.draw_series(series.iter().filter(|part| part.values[at] > 0).map(|part| {
                let corners =
                    [(SegmentValue::Exact(at), base), (SegmentValue::Exact(at + 1), base + part.values[at])];
                base += part.values[at];
                let mut bar = Rectangle::new(corners, part.colour.filled());
                bar.set_margin(0, 0, 4, 4);
                bar
            }))?;
        }
        Ok(())
    })
}

/// A labelled bar for each share.
pub fn shares(bars: &[(String, f64)]) -> Result<String> {
    let top = bars.iter().map(|bar| bar.1).fold(0.01, f64::max);
    let left = 20 + 8 * bars.iter().map(|bar| shortened(&bar.0).chars().count()).max().unwrap_or(0) as i32;
    let step = ROW as i32 + 5;
    canvas(step as u32 * bars.len() as u32 + 10, |area| {
        for (y, (label, share)) in (step / 2 + 5..).step_by(step as usize).zip(bars) {
            let right = left + (share.max(0.0) / top * f64::from(WIDTH as i32 - left - 60)) as i32;
            area.draw_text(&shortened(label), &text(HPos::Right), (left - 8, y))?;
            area.draw(&Rectangle::new([(left, y - 9), (right, y + 9)], BLUE.filled()))?;
            area.draw_text(&format!("{:.1}%", 100.0 * share), &text(HPos::Left), (right + 6, y))?;
        }
        Ok(())
    })
}

/// A square table of shares, shaded, with its rows named and its columns in the same order.
pub fn heat_map(names: &[&str], share: impl Fn(usize, usize) -> f64) -> Result<String> {
    let left = 55 + 7 * names.iter().map(|name| shortened(name).chars().count()).max().unwrap_or(0) as i32;
    let step = ((WIDTH as i32 - left) / names.len() as i32).clamp(1, 44);
    let small = |anchor| {
        text(anchor).font.resize(f64::from(step).clamp(9.0, 17.0) + 1.0).color(&INK).pos(centred(anchor))
    };
    canvas((step * names.len() as i32) as u32 + ROW + 5, |area| {
        for (row, name) in names.iter().enumerate() {
            let (offset, y) = (step * row as i32, ROW as i32 + step * row as i32);
            let label = format!("{} ({})", shortened(name), row + 1);
            area.draw_text(&label, &small(HPos::Right), (left - 6, y + step / 2))?;
            if step >= 16 || (row + 1) % 5 == 0 {
                area.draw_text(&(row + 1).to_string(), &small(HPos::Center), (left + offset + step / 2, 11))?;
            }
            for (column, x) in (left..).step_by(step as usize).take(names.len()).enumerate() {
                let share = share(row, column);
                let shade = if row == column { GRID.mix(1.0) } else { BLUE.mix(share) };
                area.draw(&Rectangle::new([(x, y), (x + step - 1, y + step - 1)], shade.filled()))?;
                if step >= 24 && row != column {
                    let style = small(HPos::Center).color(if share > 0.7 { &WHITE } else { &INK });
                    area.draw_text(&format!("{:.0}", 100.0 * share), &style, (x + step / 2, y + step / 2))?;
                }
            }
        }
        Ok(())
    })
}

fn canvas(height: u32, draw: impl FnOnce(&Area) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        area.fill(&WHITE)?;
        draw(&area)?;
        area.present()?;
    }
    Ok(svg)
}

/// The legend stands below the plot, where it hides nothing.
fn with_legend<T>(series: &[Series<T>], draw: impl FnOnce(&Area) -> Result<()>) -> Result<String> {
    canvas(PLOT_HEIGHT + ROW * series.len().div_ceil(2) as u32 + 8, |area| {
        let (plot, legend) = area.split_vertically(PLOT_HEIGHT);
        for (at, Series { label, colour, .. }) in (0..).zip(series) {
            let (x, y) = (30 + at % 2 * (WIDTH as i32 - 30) / 2, 14 + at / 2 * ROW as i32);
            legend.draw(&Rectangle::new([(x, y - 6), (x + 12, y + 6)], colour.filled()))?;
            legend.draw_text(&shortened(label), &text(HPos::Left), (x + 18, y))?;
        }
        draw(&plot)
    })
}

fn frame<'a, 'b>(area: &'a Area<'b>) -> ChartBuilder<'a, 'a, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin_top(10).margin_right(14).x_label_area_size(44).y_label_area_size(62);
    builder
}

fn styled<'m, 'a, 'b, 's, X, Y>(
    mesh: &'m mut plotters::chart::MeshStyle<'a, 'b, X, Y, SVGBackend<'s>>,
    [x, y]: [&str; 2],
) -> &'m mut plotters::chart::MeshStyle<'a, 'b, X, Y, SVGBackend<'s>>
where
    X: Ranged + plotters::coord::ranged1d::ValueFormatter<X::ValueType>,
    Y: Ranged + plotters::coord::ranged1d::ValueFormatter<Y::ValueType>,
{
    mesh.max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .axis_style(INK)
        .label_style(FONT)
        .x_desc(x)
        .y_desc(y)
}

fn centred(anchor: HPos) -> Pos {
    Pos::new(anchor, VPos::Center)
}

fn text(anchor: HPos) -> TextStyle<'static> {
    FONT.into_font().color(&INK).pos(centred(anchor))
}

/// Also without control characters, which XML cannot hold.
fn shortened(label: &str) -> String {
    let characters: Vec<char> = label.chars().filter(|character| !character.is_control()).collect();
    if characters.len() <= LONGEST_LABEL {
        return characters.into_iter().collect();
    }
    // The end often tells two files, or two figures, apart.
    let (start, end) = (&characters[..LONGEST_LABEL - 11], &characters[characters.len() - 10..]);
    start.iter().chain(&['…']).chain(end).collect()
}

//! Well-known text, in either version and in Esri's dialect. `proj4wkt` parses it and translates projections, but
//! drops vertical, bound and local systems, so those are looked up in its syntax tree.

use std::fmt;

use proj4wkt::parser::{self, Attribute, Processor};

use super::crs::{Crs, Kind, System};
use super::ellipsoid::Ellipsoid;
use crate::context::{Parsed, contained, unknown_system};

/// The parser recurses. A compound system within a bound one has 9 levels.
const MOST_LEVELS: i32 = 24;

const PROJECTED: [&str; 3] = ["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEOGRAPHIC: [&str; 5] = ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
const LOCAL: [&str; 3] = ["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
const VERTICAL: [&str; 4] = ["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
/// They hold the systems that matter. A bound system's target is not among them.
const WRAPPERS: [&str; 5] = ["LIST", "COMPD_CS", "COMPOUNDCRS", "BOUNDCRS", "SOURCECRS"];

struct Node {
    keyword: String,
    /// Texts with their quotes, numbers and labels. The grammar puts them before the children.
    values: Vec<String>,
    children: Vec<Node>,
}

struct TreeBuilder;

impl<'a> Processor<'a> for TreeBuilder {
    type Err = std::io::Error;
    type Output = Node;

    fn process<I>(&self, keyword: &'a str, _: usize, attributes: I) -> Result<Node, Self::Err>
    where
        I: Iterator<Item = Attribute<'a, Node>>,
    {
        let mut node =
            Node { keyword: keyword.to_ascii_uppercase(), values: Vec::new(), children: Vec::new() };
        for attribute in attributes {
            match attribute {
                Attribute::Quoted(text) => node.values.push(format!("\"{text}\"")),
                Attribute::Number(word) | Attribute::Label(word) => node.values.push(word.to_owned()),
                Attribute::Keyword(_, child) => node.children.push(child),
            }
        }
        Ok(node)
    }
}

fn tree(text: &str) -> Parsed<Node> {
    let outside_quotes = text.split('"').step_by(2).flat_map(str::bytes);
    let mut levels = outside_quotes.scan(0, |level, byte| {
        *level += i32::from(byte == b'[') - i32::from(byte == b']');
        Some(*level)
    });
    let damaged = || unknown_system("its well-known text is damaged");
    // Esri lists the vertical system after the horizontal one, with nothing around them.
    let list = format!("LIST[{text}]");
    match levels.all(|level| level <= MOST_LEVELS) {
        true => contained(|| parser::parse(&list, &TreeBuilder).map_err(|_| damaged())),
        false => Err(damaged()),
    }
}

pub(crate) fn parse(text: &str) -> Crs {
    let root = match tree(text) {
        Ok(root) => root,
        Err(error) => return Crs::of(Err(error)),
    };
    let (vertical, plan): (Vec<_>, Vec<_>) = root.systems().into_iter().partition(|node| node.is(&VERTICAL));
    let is_upright = |axis: &&Node| axis.is(&["AXIS"]) && (axis.has(1, "up") || axis.has(1, "down"));
    let with_height = || plan.first().filter(|system| system.children.iter().any(|axis| is_upright(&axis)));
    let vertical = vertical.first().or_else(with_height);
    let axis = vertical.and_then(|system| system.children.iter().find(is_upright));
    let is_down =
        |node: &Node| node.has(1, "down") || (node.has(0, "Direction") && node.number(1) == Some(-1.0));
    Crs {
        horizontal: plan.first().map(|system| horizontal(system)),
        height_unit: vertical.map(|system| Ok(axis.and_then(Node::unit).or(system.unit()).unwrap_or(1.0))),
        measures_depth: vertical.is_some_and(|system| system.children.iter().any(is_down)),
    }
}

fn horizontal(node: &Node) -> Parsed<System> {
    let definition = node.to_string();
    let is_projected = node.is(&PROJECTED) && node.child(&["PROJECTION", "CONVERSION"]).is_some();
    let is_geocentric = node.child(&["CS"]).is_some_and(|axes| axes.has(0, "Cartesian"));
    let kind = if is_projected {
        return projected(node, &definition);
    } else if node.is(&PROJECTED) || node.is(&LOCAL) {
        Kind::Local { unit: node.unit().unwrap_or(1.0) }
    } else if node.is(&GEOGRAPHIC) && !is_geocentric {
        let unit = node.unit().map_or(1.0, f64::to_degrees);
        // A degree is given in radians, rounded.
        let unit = if (unit - 1.0).abs() < 1e-6 { 1.0 } else { unit };
        Kind::Geographic { unit, body: node.ellipsoid().unwrap_or(Ellipsoid::WGS_84) }
    } else {
        return Err(unknown_system(format!("a {:.40} is no system of a map", node.keyword)));
    };
    Ok(System::new(kind, definition))
}

fn projected(node: &Node, definition: &str) -> Parsed<System> {
    // GDAL adds a PROJ string where the rest is only nearly right, as for Web Mercator.
    if let Some(extension) = node.child(&["EXTENSION"]).filter(|extension| extension.has(0, "PROJ4")) {
        return System::of_proj_string(extension.text(1), definition);
    }
    let translated = contained(|| {
        proj4wkt::wkt_to_projstring(definition).map_err(|_| {
            let method = node.child(&["CONVERSION"]).unwrap_or(node).child(&["PROJECTION", "METHOD"]);
            let method = method.map_or("", |method| method.text(0));
            unknown_system(format!("{:.100}, in the projection \"{method:.100}\"", node.text(0)))
        })
    });
    let code = node.child(&["ID", "AUTHORITY"]).filter(|id| id.has(0, "EPSG"));
    match translated {
        Ok(text) => System::of_proj_string(&text, definition),
        // `proj4rs` has a few national projections that `proj4wkt` cannot name.
        Err(error) => code.and_then(|id| System::of_old_code(id.text(1).parse().ok()?)?.ok()).ok_or(error),
    }
}

/// A horizontal system in the first version. Its method and parameters keep their names, which PROJ knows in either.
pub(crate) fn in_version_1(text: &str) -> Option<String> {
    let root = tree(text).ok()?;
    let node = root.children.first()?;
    if node.keyword.ends_with("CS") {
        return Some(node.to_string());
    }
    let (name, unit) = (node.text(0), node.unit().unwrap_or(1.0));
    let code = node.child(&["ID"]).map(|id| format!(r#",AUTHORITY["{}","{}"]"#, id.text(0), id.text(1)));
    let end = format!(
        r#"UNIT["{}",{unit}]{}]"#,
        node.unit_node().map_or("", |unit| unit.text(0)),
        code.unwrap_or_default()
    );
    if node.is(&LOCAL) {
        return Some(format!(r#"LOCAL_CS["{name}",{end}"#));
    }
    // An angle is in degrees there, and a length in the system's unit.
    let value = |parameter: &Node| {
        let to = if parameter.child(&["ANGLEUNIT"]).is_some() { 1_f64.to_radians() } else { unit };
        let factor = parameter.unit().map(|own| own / to).filter(|factor| (factor - 1.0).abs() > 1e-12);
        Some(parameter.number(1)? * factor.unwrap_or(1.0))
    };
    let base = node.child(&["BASEGEOGCRS", "BASEGEODCRS"]).unwrap_or(node);
    let datum = base.child(&["DATUM", "ENSEMBLE"])?;
    let (body, meridian) = (datum.child(&["ELLIPSOID"])?, base.child(&["PRIMEM"]));
    let start = format!(
        r#"GEOGCS["{}",DATUM["{}",SPHEROID["{}",{},{}]],PRIMEM["{}",{}],"#,
        base.text(0),
        datum.text(0).trim_end_matches(" ensemble"),
        body.text(0),
        body.number(1)? * body.unit().unwrap_or(1.0),
        body.text(2),
        meridian.map_or("Greenwich", |meridian| meridian.text(0)),
        meridian.and_then(value).unwrap_or(0.0),
    );
    let Some(conversion) = node.child(&["CONVERSION"]) else { return Some(start + &end) };
    let mut parts = vec![format!(r#"PROJECTION["{}"]"#, conversion.child(&["METHOD"])?.text(0))];
    for parameter in conversion.children.iter().filter(|child| child.is(&["PARAMETER"])) {
        parts.push(format!(r#"PARAMETER["{}",{}]"#, parameter.text(0), value(parameter)?));
    }
    Some(format!(r#"PROJCS["{name}",{start}UNIT["degree",0.0174532925199433]],{},{end}"#, parts.join(",")))
}

impl Node {
    fn is(&self, keywords: &[&str]) -> bool {
        keywords.contains(&self.keyword.as_str())
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    fn text(&self, index: usize) -> &str {
        self.values.get(index).map_or("", |value| value.trim_matches('"'))
    }

    fn has(&self, index: usize, text: &str) -> bool {
        self.text(index).eq_ignore_ascii_case(text)
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.text(index).parse().ok()
    }

    /// The systems within any wrappers.
    fn systems(&self) -> Vec<&Self> {
        if self.is(&WRAPPERS) {
            return self.children.iter().flat_map(Self::systems).collect();
        }
        let is_system = self.keyword.ends_with("CS") || self.keyword.ends_with("CRS");
        if is_system && self.keyword != "TARGETCRS" { vec![self] } else { Vec::new() }
    }

    /// Its own, or that of its first axis.
    fn unit_node(&self) -> Option<&Self> {
        self.child(&UNITS).or_else(|| self.child(&["AXIS"])?.child(&UNITS))
    }

    /// In metres or radians.
    fn unit(&self) -> Option<f64> {
        self.unit_node()?.number(1)
    }

    fn ellipsoid(&self) -> Option<Ellipsoid> {
        if !self.is(&["SPHEROID", "ELLIPSOID"]) {
            return self.children.iter().find_map(Self::ellipsoid);
        }
        Some(Ellipsoid::new(self.number(1)? * self.unit().unwrap_or(1.0), self.number(2)?))
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> =
            self.values.iter().cloned().chain(self.children.iter().map(Self::to_string)).collect();
        write!(f, "{}[{}]", self.keyword, parts.join(","))
    }
}

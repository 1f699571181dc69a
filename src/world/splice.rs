//! Rewrites only what changed in a world file's text, so that its comments and layout survive a save.
//!
//! This splices text by the syntax tree's ranges. The parser's own editable tree takes time in proportion to a list's
//! length for each insertion, which is too slow for thousands of strokes.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use jsonc_parser::ast::{Array, Object, Value as Syntax};
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::print::{Style, inline};
use super::rule::{Kind, Rule};

/// `text`, which parses as `syntax` and means `old`, changed to mean `new`. Both values have every default filled in.
pub(super) fn patch(text: &str, syntax: &Syntax, old: &Value, new: &Value) -> String {
    let first_key = syntax.as_object().and_then(|block| block.properties.first());
    let indent = first_key.map(|key| margin_at(text, key.start())).filter(|margin| !margin.is_empty());
    let style = Style { newline: if text.contains("\r\n") { "\r\n" } else { "\n" }, indent: indent.unwrap_or("  ") };
    let patcher = Patcher { text, style };
    let body = match syntax {
        Syntax::Object(block) => patcher.block(block, Rule::root(), old, new, true),
        _ => patcher.value(syntax, Rule::root(), old, new),
    };
    [&text[..syntax.start()], &body, &text[syntax.end()..]].concat()
}

struct Patcher<'a> {
    text: &'a str,
    style: Style<'a>,
}

/// A key or list item with the comments that belong to it: those above it, and those after it on its line.
#[derive(Clone, Default)]
struct Entry {
    before: String,
    /// `None` once removed. Its comments stay.
    body: Option<String>,
    after: String,
}

/// The inside of a block or list, taken apart.
struct Container {
    /// The opening bracket and the rest of its line.
    head: String,
    entries: Vec<Entry>,
    trailing_comma: bool,
    /// What follows the last entry's line, with the closing bracket.
    tail: String,
    /// What goes before a new entry.
    spacing: String,
}

impl Patcher<'_> {
    fn value(&self, syntax: &Syntax, rule: &Rule, old: &Value, new: &Value) -> String {
        if old == new {
            return syntax.text(self.text).into();
        }
        let rule = rule.resolve(new);
        match (syntax, &rule.kind, old, new) {
            (Syntax::Object(block), Kind::Block(_), _, Value::Object(_)) if !self.is_blank(syntax) => {
                self.block(block, rule, old, new, false)
            }
            (Syntax::Array(list), Kind::List { .. } | Kind::Grid, Value::Array(old), Value::Array(new))
                if !self.is_blank(syntax) =>
            {
                self.list(list, rule.child("").unwrap_or(rule), old, new)
            }
            _ => self.fresh(rule, new, margin_at(self.text, syntax.start())),
        }
    }

    fn is_blank(&self, container: &Syntax) -> bool {
        self.text[container.start() + 1..container.end() - 1].trim().is_empty()
    }

    fn fresh(&self, rule: &Rule, value: &Value, margin: &str) -> String {
        if matches!(rule.kind, Kind::Any) { value.to_string() } else { self.style.value(&pruned(rule, value), margin) }
    }

    fn block(&self, block: &Object, rule: &Rule, old: &Value, new: &Value, is_root: bool) -> String {
        let mut container =
            self.take_apart(block.start()..block.end(), block.properties.iter().map(|p| p.start()..p.end()));
        let retyped = old["type"] != new["type"];
        for (property, entry) in block.properties.iter().zip(&mut container.entries) {
            let key = property.name.as_str();
            let label = &self.text[property.start()..property.value.start()];
            match (new.get(key), rule.child(key)) {
                (Some(Value::Null), Some(rule)) if !old[key].is_null() && rule.default == Some(&Value::Null) => {
                    entry.body = None
                }
                (Some(value), Some(rule)) => {
                    entry.body = Some([label, &self.value(&property.value, rule, &old[key], value)].concat())
                }
                (Some(tag), None) if retyped => entry.body = Some(format!("{label}{tag}")),
                (None, _) if retyped => entry.body = None,
                _ => {}
            }
        }
        let margin = container.spacing.rsplit('\n').next().unwrap_or_default().to_owned();
        for (key, value) in new.as_object().into_iter().flatten().filter(|(key, _)| block.get(key).is_none()) {
            // Without its version, a file left with only a seed would be read as three.js parameters.
            let is_version = is_root && key == "version" && old != new;
            if let Some(rule) = rule.child(key).filter(|rule| is_version || rule.default != Some(value)) {
                let entry = container.new_entry(format!("\"{key}\": {}", self.fresh(rule, value, &margin)));
                container.entries.insert(if is_version { 0 } else { container.entries.len() }, entry);
            }
        }
        container.assemble(self.style.newline)
    }

    fn list(&self, list: &Array, item: &Rule, old: &[Value], new: &[Value]) -> String {
        let mut container = self.take_apart(list.start()..list.end(), list.elements.iter().map(|e| e.start()..e.end()));
        let sources = pair_up(old, new);
        let mut unused: Vec<_> = std::mem::take(&mut container.entries).into_iter().map(Some).collect();
        let mut places = Vec::new();
        for (value, &source) in new.iter().zip(&sources) {
            let entry = match source.and_then(|index| Some((index, unused[index].take()?))) {
                Some((index, entry)) => {
                    Entry { body: Some(self.value(&list.elements[index], item, &old[index], value)), ..entry }
                }
                None => container.new_entry(inline(&pruned(item, value))),
            };
            places.push((source, entry));
        }
        // The comments of a removed entry may head a whole group, so they stay, above the entry that followed it.
        for (source, entry) in places {
            let source = source.unwrap_or(0);
            let first = unused[..source].iter().rposition(Option::is_none).map_or(0, |used| used + 1);
            container.entries.extend(unused[first..source].iter_mut().filter_map(Option::take).map(Entry::removed));
            container.entries.push(entry);
        }
        container.entries.extend(unused.into_iter().flatten().map(Entry::removed));
        container.assemble(self.style.newline)
    }

    fn take_apart(&self, whole: Range<usize>, members: impl Iterator<Item = Range<usize>>) -> Container {
        let mut head = self.text[whole.start..=whole.start].to_owned();
        let mut entries: Vec<Entry> = Vec::new();
        let mut position = whole.start + 1;
        let mut trailing_comma = false;
        let mut close_gap = |entries: &mut Vec<Entry>, gap: Range<usize>| {
            let (after, before, comma) = split_gap(&self.text[gap]);
            entries.last_mut().map_or(&mut head, |entry| &mut entry.after).push_str(&after);
            trailing_comma = comma;
            before
        };
        for member in members {
            let before = close_gap(&mut entries, position..member.start);
            position = member.end;
            entries.push(Entry { before, body: Some(self.text[member].into()), after: String::new() });
        }
        let tail = close_gap(&mut entries, position..whole.end - 1) + &self.text[whole.end - 1..whole.end];
        let Style { newline, indent } = self.style;
        let spacing = match entries.iter().rev().find_map(|entry| entry.before.rsplit_once('\n')) {
            Some((_, last_line)) => format!("{newline}{}", leading_space(last_line)),
            None if tail.contains('\n') => format!("{newline}{}{indent}", margin_at(self.text, whole.start)),
            None => " ".into(),
        };
        Container { head, entries, trailing_comma, tail, spacing }
    }
}

impl Entry {
    fn removed(self) -> Self {
        Self { body: None, ..self }
    }
}

impl Container {
    fn new_entry(&self, body: String) -> Entry {
        Entry { before: self.spacing.clone(), body: Some(body), after: String::new() }
    }

    fn assemble(self, newline: &str) -> String {
        let last = self.entries.iter().rposition(|entry| entry.body.is_some());
        let mut in_line_comment = self.head.contains("//");
        let mut text = self.head;
        let mut push = |piece: &str, is_trivia: bool| {
            if in_line_comment && !piece.is_empty() && !piece.starts_with(['\r', '\n']) {
                text.push_str(newline);
            }
            if !piece.is_empty() {
                in_line_comment = is_trivia && piece.rsplit('\n').next().is_some_and(|line| line.contains("//"));
            }
            text.push_str(piece);
        };
        let mut is_first = true;
        for (index, Entry { before, body, after }) in self.entries.iter().enumerate() {
            let Some(body) = body else {
                let line_end = if after.trim().is_empty() { "" } else { after.trim_start() };
                push(if line_end.is_empty() { before.trim_end() } else { before }, true);
                push(line_end, true);
                continue;
            };
            push(if before.is_empty() && !is_first { &self.spacing } else { before }, true);
            push(body, false);
            push(if Some(index) != last || self.trailing_comma { "," } else { "" }, false);
            push(after, true);
            is_first = false;
        }
        push(&self.tail, false);
        text
    }
}

fn pruned(rule: &Rule, value: &Value) -> Value {
    let mut value = value.clone();
    rule.prune(&mut value);
    value
}

/// For each new item, the old item that it continues: an equal one, or else the next left over of the same type.
fn pair_up(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    if old.len() == new.len() && old.iter().all(Value::is_number) {
        return (0..new.len()).map(Some).collect();
    }
    let mut sources: Vec<_> = (0..new.len()).map(|index| (index < same_start).then_some(index)).collect();
    let mut free: Vec<_> = (same_start..old.len()).collect();
    let likenesses: [fn(&Value) -> String; 2] = [Value::to_string, |value| value["type"].to_string()];
    for likeness in likenesses {
        let mut waiting: HashMap<String, VecDeque<usize>> = HashMap::new();
        for index in free {
            waiting.entry(likeness(&old[index])).or_default().push_back(index);
        }
        for (source, value) in sources.iter_mut().zip(new).filter(|(source, _)| source.is_none()) {
            *source = waiting.get_mut(&likeness(value)).and_then(VecDeque::pop_front);
        }
        free = waiting.into_values().flatten().collect();
        free.sort_unstable();
    }
    sources
}

/// Splits the space between two entries into the first's share and the second's, and says whether it had a comma.
fn split_gap(gap: &str) -> (String, String, bool) {
    let (mut kept, mut line_end, mut comma) = (String::new(), None, None);
    let mut rest = gap;
    while let Some(letter) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find(['\r', '\n']).unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            letter.len_utf8()
        };
        if matches!(letter, '\r' | '\n') {
            line_end.get_or_insert(kept.len());
        }
        if letter == ',' {
            comma = Some(kept.len())
        } else {
            kept.push_str(&rest[..length])
        }
        rest = &rest[length..];
    }
    let second = kept.split_off(line_end.or(comma).unwrap_or(0));
    (kept, second, comma.is_some())
}

fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The indentation of the line that holds `offset`.
fn margin_at(text: &str, offset: usize) -> &str {
    leading_space(&text[text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..])
}

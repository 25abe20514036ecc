use std::path::PathBuf;

use feel_kit::Kit;
use feel_kit::feel::describe::{FieldInfo, Kind};
use feel_kit::feel::{Category, CueFile};
use serde_json::{Value as Json, json};

use super::forms::{convert, form_of, forms, long_form, node_starter};
use super::outline::outline;
use super::tree::{Relation, Tree, holds_nodes};
use super::*;

const FILE: &str = r#"// My cues.
{
  "cues": {
    "hit": { "parallel": [
      { "squash": { "amount": 0.2 } }, // Tuned by eye.
      { "hit_stop": { "duration": 0.05 } }
    ] },
    "jump": { "use": "hit" }
  }
}
"#;

/// A shelf with one file of the user's open.
struct Desk {
    kit: Kit,
    shelf: Shelf,
    path: PathBuf,
    folder: tempfile::TempDir,
}

impl Desk {
    fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let (mut kit, mut shelf, folder) =
            (Kit::headless(), Shelf::new(), tempfile::tempdir().unwrap());
        kit.add_filter("negative", Category::Flash, "").unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let sheet = shelf.open(&path, &mut kit);
        shelf.pick_first_of(sheet);
        shelf.sync(&mut kit);
        Self { kit, shelf, path, folder }
    }

    fn new() -> Self {
        Self::with("cues.json", FILE)
    }

    fn edit(&mut self, change: impl FnOnce(&mut Json)) {
        self.shelf.edit(self.shelf.picked.sheet, change);
        self.shelf.end_gesture();
        self.shelf.sync(&mut self.kit);
    }

    fn set_amount(&mut self, amount: f64) {
        self.edit(|json| json["cues"]["hit"]["parallel"][0]["squash"]["amount"] = amount.into());
    }

    /// Each text that a test writes has a length of its own, so that no clock is relied on.
    fn write_outside(&mut self, text: &str) {
        std::fs::write(&self.path, text).unwrap();
        self.shelf.poll(&mut self.kit, false);
        self.shelf.sync(&mut self.kit);
    }

    fn save(&mut self) -> Result<(), feel_kit::Error> {
        self.shelf.save_all(&mut self.kit)
    }

    fn save_into(&mut self, path: &std::path::Path, replacing: &[Path]) -> Result<(), SaveError> {
        self.shelf.save_into(self.shelf.picked.sheet, path, replacing, &mut self.kit)
    }

    fn pick(&mut self, name: &str) {
        self.shelf.pick(self.shelf.find(name).unwrap());
        self.shelf.sync(&mut self.kit);
    }

    fn on_disk(&self) -> String {
        std::fs::read_to_string(&self.path).unwrap()
    }

    fn text(&self) -> &str {
        self.shelf.sheet().text()
    }
}

#[test]
fn saving_changes_one_number_and_leaves_no_other_file() {
    let mut desk = Desk::new();
    desk.set_amount(0.35);
    assert_eq!((desk.on_disk().as_str(), desk.shelf.unsaved().count()), (FILE, 1));
    desk.save().unwrap();
    assert_eq!((desk.on_disk(), desk.shelf.unsaved().count()), (FILE.replace("0.2", "0.35"), 0));
    assert_eq!(desk.folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn saving_keeps_the_encoding_and_the_line_ends() {
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        |text| text.into_bytes(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let saved = |text: &str| encode(format!("\u{feff}// é\n{text}").replace('\n', "\r\n"));
        let mut desk = Desk::with("cues.json", saved(FILE));
        desk.set_amount(0.35);
        desk.save().unwrap();
        assert_eq!(std::fs::read(&desk.path).unwrap(), saved(&FILE.replace("0.2", "0.35")));
    }
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions_and_never_writes_in_place() {
    use std::os::unix::fs::PermissionsExt;

    let mut desk = Desk::new();
    let [real, twin] = ["real.json", "twin.json"].map(|name| desk.folder.path().join(name));
    std::fs::rename(&desk.path, &real).unwrap();
    std::fs::hard_link(&real, &twin).unwrap();
    std::os::unix::fs::symlink(&real, &desk.path).unwrap();
    let set_mode = |mode| std::fs::set_permissions(&real, PermissionsExt::from_mode(mode)).unwrap();
    desk.set_amount(0.35);
    set_mode(0o444);
    assert!(desk.save().unwrap_err().message.contains("permission denied"));
    assert_eq!((desk.on_disk().as_str(), desk.shelf.unsaved().count()), (FILE, 1));
    set_mode(0o640);
    desk.save().unwrap();
    assert!(desk.path.is_symlink() && desk.on_disk().contains("0.35"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::fs::read_to_string(twin).unwrap(), FILE);
}

#[test]
fn an_outside_edit_joins_unsaved_ones_and_no_undo_takes_it_back() {
    let mut desk = Desk::new();
    desk.set_amount(0.35);
    let theirs = FILE.replace("0.05", "0.75").replace("My cues", "Our good cues");
    desk.write_outside(&theirs);
    assert_eq!(desk.text(), theirs.replace("0.2", "0.35"));
    assert_eq!(desk.kit.duration("jump"), Some(0.75));
    desk.shelf.undo();
    assert_eq!((desk.text(), desk.shelf.unsaved().count()), (theirs.as_str(), 0));
}

#[test]
fn saving_sees_an_outside_edit_that_polling_has_not() {
    let mut desk = Desk::new();
    desk.set_amount(0.35);
    std::fs::write(&desk.path, FILE.replace("0.05", "0.07")).unwrap();
    desk.save().unwrap();
    assert_eq!(desk.on_disk(), FILE.replace("0.05", "0.07").replace("0.2", "0.35"));
}

#[test]
fn a_conflict_waits_for_an_answer_and_loses_neither_side() {
    for (winner, amount) in [(Side::Mine, "0.35"), (Side::Theirs, "0.444")] {
        let mut desk = Desk::new();
        desk.set_amount(0.35);
        let theirs = FILE.replace("0.2", "0.444").replace("0.05", "0.07");
        desk.write_outside(&theirs);
        let Outside::Conflict { paths, .. } = &desk.shelf.sheet().outside else { panic!() };
        assert_eq!(paths[0].to_string(), "cues.hit.parallel[0].squash.amount");
        assert!(desk.save().is_err() && desk.on_disk() == theirs && desk.text().contains("0.35"));
        desk.shelf.resolve(desk.shelf.picked.sheet, winner);
        desk.save().unwrap();
        assert_eq!(desk.on_disk(), theirs.replace("0.444", amount));
        desk.shelf.undo();
        assert!(desk.text().contains(if winner == Side::Mine { "0.444" } else { "0.35" }));
    }
}

#[test]
fn an_edit_never_lands_on_another_node_that_took_its_place() {
    let twins = |first: &str, second: &str| {
        format!(
            r#"{{"cues": {{"hit": {{"parallel": [{{"squash": {first}}}, {{"squash": {second}}}]}}}}}}"#
        )
    };
    let mut desk = Desk::with("cues.json", twins(r#"{"duration": 1}"#, "{}"));
    desk.set_amount(0.35);
    desk.write_outside(&(twins("{}", r#"{"duration": 1}"#) + "\n"));
    assert!(matches!(desk.shelf.sheet().outside, Outside::Conflict { .. }));
}

#[test]
fn a_broken_file_is_pointed_at_and_is_overwritten_only_when_asked() {
    let mut desk = Desk::new();
    desk.set_amount(0.35);
    let broken = FILE.replace("0.05", "oops!");
    desk.write_outside(&broken);
    let Outside::Broken { error, line } = &desk.shelf.sheet().outside else { panic!() };
    assert!(error.position.unwrap().0 == 6 && line.contains("oops"));
    assert!(desk.shelf.playable(&desk.kit).is_some());
    assert!(desk.save().is_err() && desk.on_disk() == broken);
    desk.shelf.overwrite(desk.shelf.picked.sheet).unwrap();
    assert_eq!(desk.on_disk(), FILE.replace("0.2", "0.35"));
}

#[test]
fn a_deleted_file_counts_as_unsaved_and_can_be_saved_again() {
    let mut desk = Desk::new();
    std::fs::remove_file(&desk.path).unwrap();
    desk.shelf.poll(&mut desk.kit, false);
    assert_eq!(desk.shelf.unsaved().count(), 1);
    desk.save().unwrap();
    assert_eq!(desk.on_disk(), FILE);
}

#[test]
fn a_faulty_edit_is_placed_and_leaves_the_last_good_cue_playing() {
    let mut desk = Desk::new();
    desk.edit(|json| json["cues"]["hit"]["parallel"][1]["hit_stop"]["duration"] = json!(-1));
    let (rows, fault) = (outline(&desk.shelf, &desk.kit, 1.0), &desk.shelf.sheet().faults[0]);
    assert_eq!(rows.iter().rfind(|row| row.place.path.holds(fault)).unwrap().title, "hit_stop");
    assert!(desk.shelf.playable(&desk.kit).is_some());
}

#[test]
fn the_cues_beside_faulty_ones_still_play_and_follow_edits() {
    let own_leaves = r#""grab": { "tractor_beam": {} }, "slash": { "use": "grab" }, "jump""#;
    let mut desk = Desk::with("cues.json", FILE.replace("\"jump\"", own_leaves));
    desk.edit(|json| json["cues"]["hit"]["parallel"][1]["hit_stop"]["duration"] = json!(2));
    assert_eq!((desk.kit.duration("jump"), desk.shelf.sheet().faults.len()), (Some(2.0), 2));
    desk.kit.prepare("slash").unwrap();
    desk.pick("slash");
    assert_eq!(desk.shelf.playable(&desk.kit), None);
    desk.save().unwrap();
    assert!(desk.on_disk().contains(own_leaves));
}

#[test]
fn one_gesture_is_one_step_to_undo_and_redo() {
    let mut desk = Desk::new();
    for amount in [0.3, 0.4] {
        let set = |json: &mut Json| {
            json["cues"]["hit"]["parallel"][0]["squash"]["amount"] = amount.into()
        };
        desk.shelf.edit(desk.shelf.picked.sheet, set);
    }
    desk.pick("explosion");
    desk.shelf.undo();
    assert!(desk.text() == FILE && !desk.shelf.can_undo());
    desk.shelf.redo();
    desk.pick("hit");
    assert_eq!(desk.text(), FILE.replace("0.2", "0.4"));
}

#[test]
fn a_built_in_cue_is_saved_beside_the_others_with_all_that_it_needs() {
    let mut desk = Desk::new();
    let path = desk.path.clone();
    for name in ["heavy_slash", "particles_firework"] {
        desk.pick(name);
        desk.edit(|json| json["cues"][name]["cooldown"] = json!(0.5));
        desk.save_into(&path, &[]).unwrap();
        assert!(desk.shelf.sheet().has_home() && desk.shelf.unsaved().count() == 0);
    }
    let (saved, original) =
        (desk.on_disk(), feel_kit::catalogue::find("heavy_slash").unwrap().text);
    let mut comments =
        FILE.lines().chain(original.lines()).filter_map(|line| line.split_once("// "));
    assert!(comments.all(|(_, comment)| saved.contains(comment)), "{saved}");
    let mut game = Kit::headless();
    assert_eq!(game.load(&path).unwrap().len(), 4);
    assert_eq!(game.cue("particles_firework").unwrap().cooldown, 0.5);
}

#[test]
fn a_cue_of_the_same_name_is_replaced_only_when_asked() {
    let mut desk = Desk::new();
    let (path, sheet) = (desk.path.clone(), desk.shelf.find("squash").unwrap().sheet);
    desk.shelf.pick(Entry { sheet, name: "hit".into() });
    let Err(SaveError::WouldReplace(entries)) = desk.save_into(&path, &[]) else { panic!() };
    assert_eq!(desk.on_disk(), FILE);
    desk.save_into(&path, &entries).unwrap();
    assert!(desk.on_disk().contains("camera_shake"));
    desk.shelf.undo();
    assert_eq!(desk.shelf.own_sheets().next().unwrap().1.text(), FILE);
}

#[test]
fn a_failed_save_keeps_the_edits() {
    let mut desk = Desk::new();
    desk.pick("heal");
    desk.edit(|json| json["cues"]["heal"]["cooldown"] = json!(0.5));
    let other = desk.folder.path().join("other.json");
    std::fs::write(&other, r#"{"editor": {"tabs": 2}}"#).unwrap();
    for path in
        [other, desk.folder.path().join("no/such.json"), desk.folder.path().into(), "".into()]
    {
        assert!(matches!(desk.save_into(&path, &[]), Err(SaveError::Failed(_))));
        assert_eq!((desk.shelf.unsaved().count(), desk.shelf.own_sheets().count()), (1, 1));
    }
}

#[test]
fn another_tools_file_is_followed_and_edited_but_never_written() {
    let recipe = r#"{"name": "clang", "particles": [{"kind": "spark"}], "shake": 2}"#;
    let mut desk = Desk::with("clang.json", recipe);
    desk.edit(|json| json["cues"]["clang"]["cooldown"] = json!(0.5));
    let theirs = recipe.replace("spark", "chip");
    desk.write_outside(&theirs);
    let (own, new) = (desk.path.clone(), desk.folder.path().join("new.json"));
    desk.save().unwrap();
    assert!(desk.save_into(&own, &[]).is_err() && desk.on_disk() == theirs);
    desk.save_into(&new, &[]).unwrap();
    let mut game = Kit::headless();
    game.load(&new).unwrap();
    assert_eq!(game.cue("clang").unwrap().cooldown, 0.5);
    assert!(desk.text().contains("chip"));
}

#[test]
fn renaming_follows_into_the_cues_that_use_it() {
    let mut desk = Desk::new();
    desk.shelf.rename("blow");
    assert_eq!(desk.text(), FILE.replace("\"hit\"", "\"blow\""));
}

#[test]
fn the_users_files_do_not_see_the_examples() {
    let mut desk = Desk::new();
    desk.pick("hop");
    desk.pick("jump");
    desk.edit(|json| json["cues"]["jump"]["use"] = "hop".into());
    assert!(desk.shelf.sheet().faults[0].message.contains("unknown cue"));
}

#[test]
fn every_built_in_cue_loads_copies_whole_and_has_a_bar_for_each_node() {
    let (mut desk, mut game) = (Desk::with("empty.json", ""), Kit::headless());
    game.add_filter("negative", Category::Flash, "").unwrap();
    let mut titles = std::collections::HashSet::new();
    for sheet in 0..desk.shelf.sheets.len() {
        for name in Vec::from_iter(desk.shelf.sheets[sheet].cue_names().cloned()) {
            desk.shelf.pick(Entry { sheet, name: name.clone() });
            desk.shelf.sync(&mut desk.kit);
            assert_eq!(desk.shelf.sheet().faults, []);
            for row in outline(&desk.shelf, &desk.kit, 30.0).into_iter().filter(|row| row.is_node())
            {
                assert!(!row.runs.is_empty(), "{name}: {row:?}");
                titles.insert(row.title);
            }
            game.load_str("copy", &desk.shelf.picked_as_file()).unwrap();
            assert_eq!(game.cue(&name), desk.kit.cue(&name));
        }
    }
    let nodes = game.registry().nodes().filter(|node| !holds_nodes(node));
    let missing = Vec::from_iter(nodes.map(|node| node.name).filter(|it| !titles.contains(*it)));
    assert!(missing.is_empty(), "not on show: {missing:?}");
}

#[test]
fn every_node_starts_as_one_that_loads() {
    let mut desk = Desk::new();
    let mut faults = Vec::new();
    for node in Vec::from_iter(desk.kit.registry().nodes().cloned()) {
        let file = json!({ "cues": { "new": node_starter(&node) } });
        faults.extend(desk.kit.load_str("new", &file.to_string()).err());
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Gives `visit` a copy of `record` for each form of each of its fields, however deep.
fn each_form(fields: &[FieldInfo], record: &Json, depth: usize, visit: &mut dyn FnMut(Json)) {
    for field in fields {
        let (all, mut record) = (forms(&field.kind), long_form(fields, record));
        let old = record.get(field.name).or(field.default.as_ref()).cloned().unwrap_or_default();
        assert!(old.is_null() || form_of(&all, &old).is_some(), "{}: {old}", field.name);
        for form in &all {
            let value = convert(field.name, &old, form, field.limits);
            let mut put = |value| {
                record[field.name] = value;
                visit(record.clone())
            };
            match form {
                Kind::Record(inner) if depth > 0 => {
                    each_form(&inner(), &value, depth - 1, &mut put)
                }
                _ => put(value),
            }
        }
    }
}

#[test]
fn every_form_of_every_field_starts_as_a_value_that_reads() {
    let (kit, mut faults, mut count) = (Kit::headless(), Vec::new(), 0);
    for node in kit.registry().nodes() {
        each_form(&node.fields(), &node_starter(node)[node.name], 3, &mut |body| {
            let file = json!({ "cues": { "new": { node.name: body } } }).to_string();
            faults.extend(CueFile::parse("new", &file, kit.registry()).err());
            count += 1;
        });
    }
    assert!(faults.is_empty() && count > 1000, "{count}: {faults:#?}");
}

fn reshaped(effect: Json, change: impl FnOnce(&mut Tree, Path) -> Path) -> (Json, String) {
    let (mut root, kit) = (json!({ "cues": { "c": effect } }), Kit::headless());
    let place =
        change(&mut Tree { root: &mut root, registry: kit.registry() }, Path::entry("cues", "c"));
    (root["cues"]["c"].take(), place.to_string())
}

#[test]
fn nodes_are_added_moved_muted_and_removed() {
    let [a, b, c] = ["a", "b", "c"].map(|name| json!({ "call": name }));
    let added = reshaped(a.clone(), |tree, cue| tree.add(b.clone(), Relation::Inside, &cue));
    assert_eq!(added, (json!({ "parallel": [a, b] }), "cues.c.parallel[1]".into()));

    let nested = json!({ "sequence": [a, { "delay": 0.1 }, { "random": [{ "effect": b, "weight": 3 }, { "effect": c }] }] });
    let at = |cue: &Path, index| cue.key("sequence").index(index);
    let (moved, place) = reshaped(nested.clone(), |tree, cue| {
        tree.move_to(&at(&cue, 0), Relation::Inside, &at(&cue, 1))
    });
    assert_eq!(moved["sequence"][0], json!({ "delay": { "seconds": 0.1, "effect": a } }));
    assert_eq!(place, "cues.c.sequence[0].delay.effect");

    let option = |cue: &Path| at(cue, 2).key("random").index(0).key("effect");
    let (shifted, _) =
        reshaped(nested.clone(), |tree, cue| tree.shift(&option(&cue), Relation::After));
    assert_eq!(shifted["sequence"][2]["random"][1], json!({ "effect": b, "weight": 3 }));
    let (same, _) = reshaped(nested.clone(), |tree, cue| {
        tree.move_to(&at(&cue, 2), Relation::After, &option(&cue))
    });
    assert_eq!(same, nested);

    let (changed, _) = reshaped(nested, |tree, cue| {
        tree.remove(&option(&cue));
        tree.toggle_mute(&at(&cue, 0));
        [1, 1].into_iter().for_each(|index| tree.toggle_mute(&at(&cue, index)));
        cue
    });
    let muted = json!({ "with": { "mute": true, "effect": a } });
    assert_eq!(
        changed,
        json!({ "sequence": [muted, { "delay": 0.1 }, { "random": [{ "effect": c }] }] })
    );
}

#[test]
fn dragging_a_bar_makes_changes_and_then_drops_a_delay() {
    let squash = json!({ "squash": { "duration": 0.2 } });
    let (later, _) = reshaped(squash.clone(), |tree, cue| {
        let node = tree.postpone(&cue, 0.1);
        tree.lengthen(&node, 0.304);
        tree.postpone(&node, 0.15)
    });
    assert_eq!(
        later,
        json!({ "delay": { "seconds": 0.25, "effect": { "squash": { "duration": 0.5 } } } })
    );
    let (back, _) = reshaped(squash.clone(), |tree, cue| {
        let node = tree.postpone(&cue, 0.1);
        tree.postpone(&node, -1.0)
    });
    assert_eq!(back, squash);
}

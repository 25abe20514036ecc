use feel_kit::feel::Rng;
use feel_kit::feel::file::Document;
use serde_json::{Value as Json, json};

use super::Parsed;

const FILE: &str = r#"// Top.
{
  "cues": { // Head.
    // About hit.
    "hit": { "parallel": [
      // First.
      { "squash": { "amount": .20 } }, // Beside, with a comma.
      { "hit_stop": {} },

      /* Third. */
      { "card": {
        // Inside.
        "size": 100, "color": "gold",
      } }
    ] },
    "other": { "blink": {} } // Last.
  }
}
"#;

fn edited(text: &str, edit: impl FnOnce(&mut Json)) -> String {
    let document = Parsed::new(text);
    let mut json = document.json.clone();
    edit(&mut json);
    let rewritten = document.rewrite(&json, &[]);
    let reread = Document::parse("test", &rewritten);
    assert_eq!(reread.as_ref().map(Document::json), Ok(&json), "{text}\nbecame\n{rewritten}");
    rewritten
}

fn leaves(json: &mut Json) -> &mut Vec<Json> {
    json["cues"]["hit"]["parallel"].as_array_mut().unwrap()
}

#[test]
fn a_changed_value_changes_nothing_else() {
    assert_eq!(edited(FILE, |_| {}), FILE);
    let bigger = edited(FILE, |json| leaves(json)[2]["card"]["size"] = 120.into());
    assert_eq!(bigger, FILE.replace("100", "120"));
}

#[test]
fn a_new_field_joins_the_line_of_the_others() {
    let added = edited(FILE, |json| {
        leaves(json)[0]["squash"]["duration"] = 1.into();
        leaves(json)[1]["hit_stop"]["duration"] = 2.into();
        leaves(json)[2]["card"]["glow"] = 3.into();
    });
    let expected = FILE
        .replace(".20 }", r#".20, "duration": 1 }"#)
        .replace(r#""hit_stop": {}"#, r#""hit_stop": { "duration": 2 }"#)
        .replace(r#""gold","#, r#""gold", "glow": 3,"#);
    assert_eq!(added, expected);
}

#[test]
fn comments_move_with_their_values() {
    let swapped = edited(FILE, |json| leaves(json).swap(0, 1));
    let (squash, stop) =
        (&FILE[FILE.find("      // First").unwrap()..], "      { \"hit_stop\": {} },\n");
    let squash = &squash[..squash.find(stop).unwrap()];
    assert_eq!(swapped, FILE.replace(&[squash, stop].concat(), &[stop, squash].concat()));

    let elsewhere = edited(FILE, |json| {
        json["cues"]["other"] = json!({ "sequence": [{ "delay": 1 }] });
    });
    let elsewhere = edited(&elsewhere, |json| {
        let squash = leaves(json).remove(0);
        json["cues"]["other"]["sequence"].as_array_mut().unwrap().push(squash);
    });
    let (before, after) = elsewhere.split_once("\"other\"").unwrap();
    assert!(["First", "Beside"].iter().all(|word| after.contains(word) && !before.contains(word)));
}

#[test]
fn wrapping_and_unwrapping_keep_the_comments_inside() {
    let muted = edited(FILE, |json| {
        leaves(json)[2] = json!({ "with": { "mute": true, "effect": leaves(json)[2] } });
    });
    let opened = FILE.replace(r#"{ "card""#, r#"{ "with": { "mute": true, "effect": { "card""#);
    assert_eq!(muted, opened.replace("      } }\n", "      } } } }\n"));
    assert_eq!(
        edited(&muted, |json| leaves(json)[2] = leaves(json)[2]["with"]["effect"].take()),
        FILE
    );
}

#[test]
fn the_comments_around_a_removed_value_stay() {
    let removed = edited(FILE, |json| drop(leaves(json).remove(0)));
    assert!(
        removed.contains("      // First.\n      // Beside, with a comma.\n      { \"hit_stop\"")
    );
}

#[test]
fn a_value_from_another_file_brings_its_comments() {
    let (from, to) = (Parsed::new(FILE), Parsed::new("{}"));
    let text = to.rewrite(&json!({ "copy": from.json["cues"]["hit"] }), &[&from]);
    assert!(text.contains("\n    // First.\n    { \"squash\": { \"amount\": .20 } }"), "{text}");
}

fn change_something(json: &mut Json, rng: &mut Rng) {
    let fresh = [json!(1.5), json!("a // \"b\""), json!([]), json!({ "k": [1, { "j": null }] })];
    let (fresh, mut roll) =
        (fresh[rng.below(4) as usize].clone(), |sides: usize| rng.below(sides as u32) as usize);
    let count = json.as_array().map(Vec::len).or(json.as_object().map(|it| it.len())).unwrap_or(0);
    let (action, index, other) = (roll(12), roll(count.max(1)), roll(count + 1));
    match json {
        Json::Array(items) if action == 0 => items.insert(other, fresh),
        Json::Array(items) if action == 1 && count > 0 => drop(items.remove(index)),
        Json::Array(items) if action == 2 && count > 0 => items.swap(index, other % count),
        Json::Array(items) if action > 3 && count > 0 => change_something(&mut items[index], rng),
        Json::Object(members) if action == 0 => drop(members.insert(format!("k{other}"), fresh)),
        Json::Object(members) if action == 1 && count > 0 => {
            members.shift_remove(&members.keys().nth(index).unwrap().clone());
        }
        Json::Object(members) if action > 2 && count > 0 => {
            change_something(members.values_mut().nth(index).unwrap(), rng)
        }
        _ if count > 0 => *json = json!({ "around": json.take() }),
        _ => *json = fresh,
    }
}

#[test]
fn any_edits_of_any_layout_say_what_they_should() {
    let awkward =
        "{\"a\"/*,*/:/*x*/[1//,\n,2 /* \n */ , [/*e*/], {//\n}//]\n],\"b\":{\"c\":[[1],[1]]/**/,}}";
    for (seed, text) in (0..600).zip([FILE, &FILE.replace('\n', "\r\n"), awkward].iter().cycle()) {
        let (mut rng, mut now) = (Rng::new(seed), text.to_string());
        for _ in 0..6 {
            now = edited(&now, |json| change_something(json, &mut rng));
        }
        assert!(!text.contains('\r') || !now.replace("\r\n", "").contains(['\r', '\n']), "{now:?}");
    }
}

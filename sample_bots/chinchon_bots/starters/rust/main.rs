// A Chinchón bot: one JSON object a line on stdin, and one on stdout for each request.
// Debug with eprintln!, and read it with `chinchon match ... --logs`.

use std::io::{self, BufRead, Write};

// ---- YOUR STRATEGY ----
// A card is a string such as "7h". Points are what the cards outside your melds would cost.
// The points are hints, which an event may turn off: `number` then gives None.

// The request has: hand, top, stock, events, points, points_if_taken
fn draw(request: &str) -> String {
    let source = match (number(request, "points"), number(request, "points_if_taken")) {
        (Some(now), Some(if_taken)) if now - if_taken >= 4 => "pile",
        _ => "stock",
    };
    format!(r#"{{"action":"draw","from":"{source}"}}"#)
}

// The request has: hand, drawn, can_discard, can_close, points_after
fn discard(request: &str) -> String {
    let (action, choices) = match cards(request, "can_close") {
        closes if closes.is_empty() => ("discard", cards(request, "can_discard")),
        closes => ("close", closes),
    };
    let highest_first = |card: &str| "KQJ98765432AX".find(&card[..1]);
    let card = choices
        .into_iter()
        .min_by_key(|card| (number(request, card), highest_first(card)))
        .expect("there is always a legal discard");
    format!(r#"{{"action":"{action}","card":"{card}"}}"#)
}

// ---- END OF STRATEGY ----

// The referee writes compact JSON, so a value can be found by its key, with no parser.
fn after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    Some(line.split_once(&format!("\"{key}\":"))?.1)
}

// A card's name is a key too, in points_after.
fn number(line: &str, key: &str) -> Option<i32> {
    after(line, key)?.split([',', '}']).next()?.parse().ok()
}

fn cards<'a>(line: &'a str, key: &str) -> Vec<&'a str> {
    let list = after(line, key).and_then(|value| value.split(']').next());
    list.unwrap_or("").split('"').skip(1).step_by(2).collect()
}

fn main() -> io::Result<()> {
    let mut out = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let line = line?;
        // Every line starts {"type":"...".
        let reply = match line.split('"').nth(3) {
            Some("hello") => r#"{"action":"ready","hints":true}"#.to_string(),
            Some("draw") => draw(&line),
            Some("discard") => discard(&line),
            _ => continue, // A notice gets no reply.
        };
        writeln!(out, "{reply}")?;
        out.flush()?;
    }
    Ok(())
}

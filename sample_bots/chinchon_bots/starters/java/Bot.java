// A Chinchón bot: one JSON object a line on stdin, and one on stdout for each request.
// Debug with System.err, and read it with `chinchon match ... --logs`.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

public class Bot {
    // ---- YOUR STRATEGY ----
    // A card is a string such as "7h". Points are what the cards outside your melds would cost.
    // The points are hints, which an event may turn off: `number` then gives its last argument.

    // The request has: hand, top, stock, events, points, points_if_taken
    static void draw(String request) {
        int saved = number(request, "points", 0) - number(request, "points_if_taken", 0);
        reply("draw", "from", saved >= 4 ? "pile" : "stock");
    }

    // The request has: hand, drawn, can_discard, can_close, points_after
    static void discard(String request) {
        boolean closing = !cards(request, "can_close").isEmpty();
        Comparator<String> byPointsLeft = Comparator.comparingInt(
                card -> number(request, card, -"A23456789JQK".indexOf(card.charAt(0))));
        List<String> choices = cards(request, closing ? "can_close" : "can_discard");
        reply(closing ? "close" : "discard", "card", Collections.min(choices, byPointsLeft));
    }

    // ---- END OF STRATEGY ----

    // The referee writes compact JSON, so a value can be found by its key, with no parser.
    static String after(String line, String key) {
        int at = line.indexOf("\"" + key + "\":");
        return at < 0 ? "" : line.substring(at + key.length() + 3);
    }

    // A card's name is a key too, in points_after.
    static int number(String line, String key, int otherwise) {
        String value = after(line, key);
        return value.isEmpty() ? otherwise : Integer.parseInt(value.split("[,}]", 2)[0]);
    }

    static List<String> cards(String line, String key) {
        String value = after(line, key);
        String names = value.substring(1, value.indexOf(']')).replace("\"", "");
        return names.isEmpty() ? List.of() : List.of(names.split(","));
    }

    static void reply(String action, String key, String value) {
        System.out.println("{\"action\":\"" + action + "\",\"" + key + "\":\"" + value + "\"}");
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null; ) {
            if (line.startsWith("{\"type\":\"hello\"")) {
                System.out.println("{\"action\":\"ready\",\"hints\":true}");
            } else if (line.startsWith("{\"type\":\"draw\"")) {
                draw(line);
            } else if (line.startsWith("{\"type\":\"discard\"")) {
                discard(line);
            } // Anything else is a notice, and gets no reply.
            System.out.flush();
        }
    }
}

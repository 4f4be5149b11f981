import { exit, hang, lives, prefs, seen } from "carina";
import { expect, test } from "carina:test";

test("hangs", () => hang());
test("exits", () => exit());
for (const name of ["first", "second"]) {
  test(name, () => {
    expect([lives, seen]).toEqual([5, false]);
    prefs.set("seen", true);
    prefs.flush();
  });
}

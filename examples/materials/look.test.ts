import { screenshot, test } from "carina:test";

// Drivers differ at edges, so a few pixels may.
test("it looks as it did", { flags: ["--size=192x108"] }, () => screenshot("materials", { share: 0.02 }));

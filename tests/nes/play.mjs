// Builds samples/nes with its makefile at each level, and plays it in the jsnes emulator.
// Usage: node play.mjs COMPILER JSNES_FOLDER
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

const SKIPPED = 77;
const [COMPILER, JSNES] = process.argv.slice(2).map((name) => path.resolve(name));
if (!fs.existsSync(JSNES)) process.exit(SKIPPED);
const { Controller, NES } = await import(pathToFileURL(path.join(JSNES, "src/index.js")));

const SAMPLE = path.join(import.meta.dirname, "../../samples/nes");
const TILE_BRICK_LEFT = 2;
const TILE_FONT = 8;
const FIRST_BRICK_ROW = 8;

function build(level) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "bricks-"));
  try {
    // A copy is built, so that no product lands among the sources or is taken from there.
    fs.cpSync(SAMPLE, folder, { recursive: true });
    execFileSync(COMPILER, [level, "--verify", "--wrap", "make", "-B"], { cwd: folder });
    return fs.readFileSync(path.join(folder, "bricks.nes"));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

// What a player sees, read from the PPU's memory.
class Screen {
  constructor(nes) {
    this.nes = nes;
  }
  row(number) {
    const start = 0x2000 + number * 32;
    return Array.from(this.nes.ppu.vramMem.slice(start, start + 32));
  }
  text(number) {
    return String.fromCharCode(...this.row(number).map((tile) => Math.max(tile - TILE_FONT, 32)));
  }
  spriteX(number) {
    return this.nes.ppu.spriteMem[number * 4 + 3];
  }
  // The top row is worth 8 points a brick, and the bottom one 1.
  pointsKnockedOut() {
    let points = 0;
    for (let row = 0; row < 8; ++row) {
      const left = this.row(FIRST_BRICK_ROW + row).filter((tile) => tile === TILE_BRICK_LEFT);
      points += (14 - left.length) * (8 - row);
    }
    return points;
  }
}

function play(rom) {
  const nes = new NES({ emulateSound: false });
  nes.loadROM(rom);
  const screen = new Screen(nes);
  const hold = (button, isDown) => (isDown ? nes.buttonDown : nes.buttonUp)(1, button);
  const frames = (count, steer) => {
    for (let frame = 0; frame < count; ++frame) {
      steer();
      nes.frame();
    }
  };

  frames(30, () => {});
  assert.match(screen.text(2), /SCORE 00000 +BALLS 3/);
  assert.equal(screen.pointsKnockedOut(), 0);

  // Following the ball loses none, and the score counts the bricks that are gone.
  frames(600, () => {
    const lead = screen.spriteX(0) - (screen.spriteX(1) + 20);
    hold(Controller.BUTTON_A, true);
    hold(Controller.BUTTON_LEFT, lead < -2);
    hold(Controller.BUTTON_RIGHT, lead > 2);
  });
  const points = screen.pointsKnockedOut();
  assert.ok(points >= 5, `only ${points} points`);
  assert.match(screen.text(2), new RegExp(`SCORE 0*${points} +BALLS 3`));

  // Hiding in the corner loses them.
  hold(Controller.BUTTON_RIGHT, false);
  hold(Controller.BUTTON_LEFT, true);
  for (let frame = 0; frame < 2000 && !screen.text(20).includes("GAME OVER"); ++frame) nes.frame();
  assert.match(screen.text(20), /GAME OVER/, screen.text(2));
  return screen.text(2).trim();
}

const expected = fs.readFileSync(path.join(SAMPLE, "game.expected"), "utf8").trim();
for (const level of ["-O0", "-O2", "-O3", "-Oz"]) assert.equal(play(build(level)), expected, level);

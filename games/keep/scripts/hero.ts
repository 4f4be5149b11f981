// The hero: running by the camera, jumping, rolling and striking.
import { ai, input, type Node, particles, quat, type Vec3, vec3, viewDirection } from "carina";
import Fighter from "./fighter";
import { at, quest, ROOT } from "./level";
import { finish } from "./menus";

const RUN = 5.5; // metres a second
const JUMP = 1.35; // metres
const ROLL = { speed: 7.5, seconds: 0.5, immune: 0.4 };
const BUFFER = 0.2; // seconds for which a press waits for its turn
const SOAKING = 10; // hit points that a fall into the lake costs

export default class Hero extends Fighter {
  protected readonly layer = "arms";
  protected readonly cry = "hurt";

  state = { rolling: 0, wish: "", wished: 0 };

  tick(dt: number): void {
    super.tick(dt);
    const { node, state } = this;
    const body = node.Character;
    if (quest().phase !== "playing") {
      body.walk = [0, 0, 0];
      return;
    }
    this.listen(dt);
    state.rolling = Math.max(state.rolling - dt, 0);
    if (state.rolling > 0) return;

    const way = this.way();
    const { ready } = node.Fighter;
    body.walk = way.scale(ready ? RUN : 0.35 * RUN);
    if (ready && way.length() > 0) node.rotation = node.rotation.rotateToward(quat.look(way), 14 * dt);
    if (state.wish && this.act(state.wish, way)) state.wish = "";
  }

  signal(name: string, ...args: unknown[]): void {
    super.signal(name, ...args);
    if (name === "landed" && Number(args[0]) > 5) particles.play("dust", this.node.position);
    if (name === "struck") this.node.Presence.makeNoise(7);
    if (name === "died") {
      quest().phase = "lost";
      this.after(1.8, "end");
    }
  }

  /** Rejoices by the beacon. */
  triumph(): void {
    quest().phase = "won";
    this.node.Fighter.immune = Number.MAX_SAFE_INTEGER;
    this.node.play("Cheer", { fade: 0.3 });
    this.after(3.5, "end");
  }

  end(): void {
    finish();
  }

  protected sink(): void {
    const { node } = this;
    const away = (landing: Node): number => landing.worldPosition.distance(node.position);
    const [nearest] = [...at(`${ROOT}/landings`).children].sort((a, b) => away(a) - away(b));
    node.teleport(nearest.worldPosition);
    node.Fighter.wound(SOAKING);
  }

  /** Keeps the last press for a moment, so that one made a little early still counts. */
  private listen(dt: number): void {
    const { state } = this;
    state.wished -= dt;
    if (state.wished <= 0) state.wish = "";
    for (const action of ["attack", "jump", "roll"] as const) {
      if (input.pressed(action)) [state.wish, state.wished] = [action, BUFFER];
    }
  }

  /** Where the player wants to go, as the camera sees it. */
  private way(): Vec3 {
    const { x, y } = input.vector("move");
    const view = viewDirection();
    const ahead = vec3(view.x, 0, view.z).normalize();
    return vec3(-ahead.z * x + ahead.x * y, 0, ahead.x * x + ahead.z * y);
  }

  /** Does what was pressed, and says whether that could be done now. */
  private act(action: string, way: Vec3): boolean {
    const { node } = this;
    if (action === "jump") {
      if (!node.Character.jump(JUMP)) return false;
      this.sound("jump");
      return true;
    }
    if (!node.Fighter.ready) return false;
    if (action === "attack") {
      this.face(ai.nearest(node, 3.5, { factions: node.Fighter.enemies }));
      return node.Fighter.swing();
    }
    if (!node.Character.grounded) return false;
    if (way.length() > 0) node.rotation = quat.look(way);
    node.Character.walk = node.forward.scale(ROLL.speed);
    node.Fighter.immune = ROLL.immune;
    this.state.rolling = ROLL.seconds;
    node.oneShot("Roll", { layer: "body", fade: 0.04 });
    particles.play("dust", node.position);
    this.sound("swing", 0.5);
    return true;
  }

  private face(foe: Node | null): void {
    if (foe) this.node.lookAt([foe.worldPosition.x, this.node.position.y, foe.worldPosition.z]);
  }
}

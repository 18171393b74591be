import { expect } from '@playwright/test'
import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const program = process.env.TROUPE_DESKTOP ?? join(import.meta.dirname, '../../build/bin/troupe-desktop')

export interface Point {
  x: number
  y: number
}

/** An X display of its own. No driver reaches into the real window, so tests look at pixels and move the mouse. */
export class Screen {
  private display = ''
  private programs: ChildProcess[] = []

  /** Xvfb keeps its pixels in a file in this folder. */
  constructor(private folder: string) {}

  async start() {
    const args = ['-displayfd', '1', '-screen', '0', '1360x860x24', '-nolisten', 'tcp', '-fbdir', this.folder]
    const server = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] })
    this.programs.push(server)
    this.display = `:${String(await once(server.stdout, 'data')).trim()}`
  }

  /** Starts the window, and gives its process. */
  open(env: NodeJS.ProcessEnv) {
    const own = { DISPLAY: this.display, GDK_BACKEND: 'x11', GDK_SCALE: '1', XDG_DATA_HOME: this.folder }
    const window = spawn(program, { env: { ...env, ...own }, stdio: ['ignore', 'inherit', 'inherit'] })
    this.programs.push(window)
    return window
  }

  async stop() {
    for (const program of this.programs.reverse()) if (program.kill('SIGKILL')) await once(program, 'exit')
  }

  /** The first pixel of a colour (#rrggbb), from the top. The file is in the XWD format. */
  find(colour: string): Point | undefined {
    const file = readFileSync(join(this.folder, 'Xvfb_screen0'))
    const [headerBytes, lineBytes, paletteSize] = [0, 48, 76].map((at) => file.readUInt32BE(at))
    const pixels = file.subarray(headerBytes + paletteSize * 12)
    const at = pixels.indexOf(Buffer.from(colour.slice(1), 'hex').reverse())
    return at < 0 ? undefined : { x: Math.floor((at % lineBytes) / 4), y: Math.floor(at / lineBytes) }
  }

  /** Where a colour is, once it shows and has stopped moving. */
  async settled(colour: string): Promise<Point> {
    let last: Point | undefined
    await expect(() => {
      const before = last
      last = this.find(colour)
      expect(last, `${colour} on the screen`).toBeDefined()
      expect(last).toEqual(before)
    }).toPass({ intervals: [400], timeout: 25_000 })
    return last!
  }

  /** Takes xdotool's names, such as ctrl+z. Without a window manager, keys go to the window under the mouse. */
  press(...keys: string[]) {
    this.xdotool('key', '--delay', 60, ...keys)
  }

  click({ x, y }: Point) {
    this.xdotool('mousemove', x, y, 'click', 1)
  }

  async drag({ x, y }: Point, by: Point) {
    this.xdotool('mousemove', x, y, 'mousedown', 1)
    for (let step = 1; step <= 10; step++) {
      await sleep(50)
      this.xdotool('mousemove', x + (by.x * step) / 10, y + (by.y * step) / 10)
    }
    this.xdotool('mouseup', 1)
  }

  private xdotool(...args: (string | number)[]) {
    execFileSync('xdotool', args.map(String), { env: { ...process.env, DISPLAY: this.display } })
  }
}

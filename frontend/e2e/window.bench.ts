import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { median, report } from './figures'
import { test } from './fixtures'
import { Screen } from './screen'

const marked = '#fe01fd'
const STARTS = 5
const IDLE_S = 10

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8')

/** A process and all that it started: WebKit draws and fetches in processes of its own. */
function family(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => read(pid, `task/${task}/children`).match(/\d+/g) ?? [],
  )
  return [pid, ...children.map(Number).flatMap(family)]
}

const total = (pid: number, of: (pid: number) => number) => family(pid).reduce((sum, each) => sum + of(each), 0)
const megabytes = (pid: number) => Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))![1]) / 1024

/** Linux counts user and system time in hundredths of a second. */
function cpuMs(pid: number): number {
  const [user, system] = read(pid, 'stat').split(') ')[1].split(' ').slice(11, 13)
  return (Number(user) + Number(system)) * 10
}

test('what the window costs to start and to leave open', async ({ troupe, api }) => {
  test.skip(process.platform !== 'linux', 'Xvfb is for Linux.')
  await troupe.connectModel()
  await api('Roles', 'Save', '', { name: 'marked', color: marked })
  for (let n = 0; n < 20; n++) {
    const nodes = [{ id: 'ask', kind: 'agent', role: 'marked', prompt: 'Hello.' }]
    await troupe.importWorkflow({ troupe: 1, name: `Workflow ${n}`, nodes })
  }
  await troupe.stop()

  const screen = new Screen(troupe.folder)
  await screen.start()
  try {
    // The list shows a role's colour only once both the workflows and the roles have come from Go and been drawn.
    const open = async () => {
      const began = performance.now()
      const window = screen.open(troupe.env)
      while (!screen.find(marked)) {
        if (window.exitCode !== null) throw new Error('The window did not open.')
        await sleep(20)
      }
      return { window, ms: performance.now() - began, cpu: total(window.pid!, cpuMs) }
    }
    const starts = [await open()]
    while (starts.length < STARTS) {
      const { window } = starts.at(-1)!
      window.kill()
      await once(window, 'exit')
      await sleep(1000)
      starts.push(await open())
    }
    report('Window, from launch to the list of workflows', median(starts.map(({ ms }) => ms)), 'ms', '1 s')
    report('Window, processor time to get there', median(starts.map(({ cpu }) => cpu)))

    const pid = starts.at(-1)!.window.pid!
    await sleep(IDLE_S * 1000)
    const before = total(pid, cpuMs)
    await sleep(IDLE_S * 1000)
    report('Idle window, share of one core', (total(pid, cpuMs) - before) / IDLE_S / 10, '%')
    report('Idle window, memory (PSS) of all its processes', total(pid, megabytes), 'MB', '280 MB')
  } finally {
    await screen.stop()
  }
})

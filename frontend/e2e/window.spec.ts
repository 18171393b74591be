import { expect, test, type Troupe } from './fixtures'
import { type Point, Screen } from './screen'

// The list of workflows shows the library's roles by colour, and a card shows its role's.
const [listed, onCanvas] = ['#fe01fd', '#02fd03']

const name = 'Drag me'
const stored = async (troupe: Troupe) =>
  (await troupe.api<{ document: { nodes: { position: Point }[] } }>('Workflows', 'Get', name)).document.nodes

let screen: Screen

test.skip(process.platform !== 'linux', 'Xvfb is for Linux.')

test.beforeEach(async ({ troupe, api }) => {
  await troupe.connectModel()
  await api('Roles', 'Save', '', { name: 'marked', color: listed })
  await troupe.importWorkflow({
    troupe: 1,
    name,
    roles: { own: { color: onCanvas } },
    nodes: [
      { id: 'moved', kind: 'agent', role: 'own', prompt: 'Hello.', position: { x: 0, y: 0 } },
      { id: 'still', kind: 'agent', role: 'marked', prompt: 'Hello.', position: { x: 320, y: 0 } },
    ],
  })
  screen = new Screen(troupe.folder)
  await screen.start()
  screen.open(troupe.env)
  screen.click(await screen.settled(listed))
})

test.afterEach(() => screen.stop())

test('the real window opens a workflow, and stores where a node was dragged', async ({ troupe }) => {
  const card = await screen.settled(onCanvas)
  await screen.drag({ x: card.x + 30, y: card.y + 4 }, { x: 0, y: 160 })

  await expect.poll(async () => (await stored(troupe))[0].position.y).toBeGreaterThan(60)
  expect((await stored(troupe))[1].position).toEqual({ x: 320, y: 0 })
  expect((await screen.settled(onCanvas)).y).toBeGreaterThan(card.y + 100)
})

test('a menu does what its key does, and a key acts once', async ({ troupe }) => {
  const count = async () => (await stored(troupe)).length
  const card = await screen.settled(onCanvas)
  screen.click({ x: card.x + 30, y: card.y + 4 })
  screen.press('ctrl+d')
  await expect.poll(count).toBe(3)
  screen.press('ctrl+d')
  await expect.poll(count).toBe(4)

  // F10 opens File. Undo heads Edit, and is chosen only if it has been enabled since the window opened.
  screen.press('F10', 'Right', 'Down', 'Return')
  await expect.poll(count).toBe(3)
  screen.press('ctrl+z')
  await expect.poll(count).toBe(2)
})

test('the menu bar follows the theme, and goes back to the system’s', async () => {
  // GTK's own dark grey, from the window's first pixel on.
  const isDark = () => screen.find('#353535')?.y === 0
  const chooseInView = (place: number) => screen.press('F10', 'Right', 'Right', ...Array(place).fill('Down'), 'Return')
  await screen.settled(onCanvas)
  expect(isDark()).toBe(false)
  chooseInView(5)
  await expect.poll(isDark).toBe(true)
  chooseInView(3)
  await expect.poll(isDark).toBe(false)
})

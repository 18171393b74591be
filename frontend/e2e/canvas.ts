import { expect, type Locator, type Page } from '@playwright/test'
import type { Troupe } from './troupe'

export interface Point {
  x: number
  y: number
}

export const card = (page: Page, id: string) => page.getByTestId(`rf__node-${id}`)
export const canvas = (page: Page) => page.locator('.react-flow')
export const editorInspector = (page: Page) => page.getByRole('complementary', { name: 'Inspector' })
export const expectSaved = (page: Page) => expect(page.getByRole('status', { name: 'Save state' })).toHaveText('Saved')

/** The drawn wire from a node, or from a port as in `check.true`, to another. */
export const wireOf = (page: Page, from: string, to: string) =>
  page.getByTestId(`rf__edge-${to}<${from}`).locator('.wire')

/** A point of the window, as fractions of an element's width and height. */
export async function pointIn(element: Locator, across = 0.5, down = 0.5): Promise<Point> {
  await element.waitFor()
  const { x, y, width, height } = (await element.boundingBox())!
  return { x: x + width * across, y: y + height * down }
}

/** A point on a card's heading, where it is picked up. */
export async function gripOf(page: Page, id: string): Promise<Point> {
  await card(page, id).waitFor()
  const { x, y } = (await card(page, id).boundingBox())!
  return { x: x + 40, y: y + 10 }
}

/** Presses and moves, and leaves the button down. */
export async function hold(page: Page, from: Point, to: Point) {
  await page.mouse.move(from.x, from.y)
  await page.mouse.down()
  await page.mouse.move(from.x + 2, from.y + 2)
  await page.mouse.move(to.x, to.y, { steps: 6 })
}

export async function drag(page: Page, from: Point, to: Point) {
  await hold(page, from, to)
  await page.mouse.up()
}

/** Drags a kind or a role, by its name in the palette, to a point of the window. The new node is then selected. */
export async function dragFromPalette(page: Page, name: string, to: Point) {
  const entry = page.getByRole('region', { name: 'Palette' }).getByRole('button', { name, exact: true })
  await entry.scrollIntoViewIfNeeded()
  await drag(page, await pointIn(entry), to)
}

/** The port that wires leave a node by: `draft`, or `check.true`. */
export function exit(page: Page, from: string) {
  const [id, port] = from.split('.')
  return card(page, id).locator(port ? `.source[data-handleid="${port}"]` : '.source')
}

export async function wire(page: Page, from: string, to: string) {
  await drag(page, await pointIn(exit(page, from)), await pointIn(card(page, to).locator('.target')))
  await expect(wireOf(page, from, to)).toBeAttached()
}

export async function select(page: Page, id: string) {
  await card(page, id).click({ position: { x: 40, y: 10 } })
  await expect(card(page, id)).toHaveClass(/selected/)
}

/** Replaces the text of one of the inspector's fields. */
export const fill = (page: Page, label: string, text: string) =>
  editorInspector(page).getByRole('textbox', { name: label, exact: true }).fill(text)

/** Picks an option in one of the inspector's lists. */
export async function choose(page: Page, label: string, option: string) {
  await editorInspector(page).getByRole('combobox', { name: label, exact: true }).click()
  await page
    .getByRole('option')
    .filter({ has: page.getByText(option, { exact: true }) })
    .click()
}

export const fit = (page: Page) => page.getByRole('button', { name: 'Fit to view' }).click()

export const selectedIds = (page: Page) =>
  page.locator('.react-flow__node.selected').evaluateAll((all) => all.map((node) => node.getAttribute('data-id')))

/** Opens a new workflow named Sample with these nodes. */
export async function openSample(page: Page, troupe: Troupe, nodes: object[]) {
  if (nodes.length > 0) await troupe.importWorkflow({ troupe: 1, name: 'Sample', nodes })
  else await troupe.api('Workflows', 'Create', 'Sample', '')
  await troupe.open('#/workflows/Sample')
  await expectSaved(page)
  await canvas(page).waitFor()
}

export const stored = async (troupe: Troupe, name = 'Sample') => (await troupe.api('Workflows', 'Get', name)).document

/** What each of Sample's stored nodes depends on. */
export const needsOf = async (troupe: Troupe) =>
  Object.fromEntries((await stored(troupe)).nodes.flatMap(({ id, dependsOn }) => (dependsOn ? [[id, dependsOn]] : [])))

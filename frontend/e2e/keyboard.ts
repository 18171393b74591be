import { expect, type Locator, type Page } from '@playwright/test'

/** More presses than this are too many for a person, too. */
const MOST_TABS = 16

const hasFocus = (control: Locator) => control.evaluate((element) => element === document.activeElement)

/** All that someone without a mouse can do. */
export function keyboardOf(page: Page) {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key.replace('Mod', 'ControlOrMeta'))
  }
  const reach = async (control: Locator, key = 'Tab') => {
    await expect(control).toBeVisible()
    for (let n = 0; n < MOST_TABS && !(await hasFocus(control)); n++) await press(key)
    await expect(control).toBeFocused()
    await expect(control).toBeInViewport()
  }
  /** Types where the focus has come by itself. */
  const type = async (field: Locator, text: string) => {
    await expect(field).toBeFocused()
    await page.keyboard.type(text)
  }
  const use = async (control: Locator, key?: string) => {
    await reach(control, key)
    await press('Enter')
  }
  /** Takes an entry from the list that has just opened. */
  const pick = async (name: string) => {
    const search = page.locator('[cmdk-input]')
    await type(search, name)
    await expect(page.getByRole('option', { selected: true })).toContainText(name)
    await press('Enter')
    await expect(search).toBeHidden()
  }
  return { press, reach, type, use, pick }
}

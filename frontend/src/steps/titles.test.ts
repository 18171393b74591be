import { expect, test } from 'vitest'
import { titleOfId } from './titles'

test('an id reads as words, with the number of a copy apart', () => {
  const ids = ['researcher2', 'fact_checker12', 'step_2', 'v2', 'sha256']
  expect(ids.map(titleOfId)).toEqual(['Researcher 2', 'Fact checker 12', 'Step 2', 'V2', 'Sha256'])
})

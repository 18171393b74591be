import pieces from '../../../../backend/locale/zh/pieces.json'
import { phrasebookOf } from '../phrasebook'

const entriesOf = (files: Record<string, Record<string, string>>) =>
  Object.values(files).flatMap((file) => Object.entries(file))

/** The interface's sentences, by their English. */
export const sentences = entriesOf(import.meta.glob('./*.json', { eager: true, import: 'default' }))

/** Go's messages, by their formats. */
export const messages = entriesOf(
  import.meta.glob(['../../../../backend/locale/zh/*.json', '!**/{pieces,desktop,unseen}.json'], {
    eager: true,
    import: 'default',
  }),
)

export const phrasebook = phrasebookOf(messages, Object.entries(pieces))

export { type Action, asButton, asItem, perform, type Table } from './action'
export { keysText } from './keys'
export { useOffer } from './offers'

import { titleOfId } from '@/steps/titles'
import type { Node } from './types'

/** A node, and the id of the loop whose body holds it. */
export type Entry = { node: Node; parent: string | undefined }

export function isGated(node: Node): boolean {
  const { review, checks, checksFrom, protect, protectFrom, faults } = node
  return [review, checks?.length, checksFrom, protect?.length, protectFrom, faults].some(Boolean)
}

/** The texts at any depth of a value. */
export const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : []

/** Wraps a function of an immutable object, so that it runs once for each object. */
export function cached<K extends object, V extends object>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>()
  return (key) => {
    let value = known.get(key)
    if (!value) known.set(key, (value = compute(key)))
    return value
  }
}

/** Every node by id, each loop before its body. */
export const indexOf = cached((nodes: Node[]): ReadonlyMap<string, Entry> => {
  const index = new Map<string, Entry>()
  const visit = (graph: Node[], parent?: string) => {
    for (const node of graph) {
      index.set(node.id, { node, parent })
      if (node.body) visit(node.body, node.id)
    }
  }
  visit(nodes)
  return index
})

/** The body of a loop or, with none, the top graph. */
export function graphOf(nodes: Node[], loop: string | undefined): Node[] {
  return loop === undefined ? nodes : (indexOf(nodes).get(loop)?.node.body ?? [])
}

/** The ids of the loops around a node, innermost first. */
export function loopsAround(nodes: Node[], id: string): string[] {
  const parent = indexOf(nodes).get(id)?.parent
  return parent === undefined ? [] : [parent, ...loopsAround(nodes, parent)]
}

/** Like `map`, but gives the same list back when nothing changed, so that nothing is redrawn or saved. */
export function mapSame<T>(list: T[], change: (item: T) => T): T[] {
  const next = list.map(change)
  return next.every((item, i) => item === list[i]) ? list : next
}

/** Changes every graph, inner ones first. What stays the same keeps its identity. */
export function mapGraphs(nodes: Node[], change: (graph: Node[], loop?: string) => Node[], loop?: string): Node[] {
  const inner = mapSame(nodes, (node) => {
    const body = node.body && mapGraphs(node.body, change, node.id)
    return body === node.body ? node : patched(node, { body })
  })
  return change(inner, loop)
}

export function mapNodes(nodes: Node[], change: (node: Node) => Node): Node[] {
  return mapGraphs(nodes, (graph) => mapSame(graph, change))
}

const isBlank = (value: unknown) => value === '' || value === false || (Array.isArray(value) && value.length === 0)

/**
 * Sets fields, and leaves out the blank ones as the stored document does. The field `json` holds any JSON, where an
 * empty text or list, and false, are values like any other.
 */
export function patched<T extends object>(target: T, patch: Partial<T>, json?: keyof T): T {
  const blank = Object.entries(patch).flatMap(([key, value]) =>
    value === undefined || (key !== json && isBlank(value)) ? [key] : [],
  )
  return Object.fromEntries(Object.entries({ ...target, ...patch }).filter(([key]) => !blank.includes(key))) as T
}

export function patchNode(nodes: Node[], id: string, patch: Partial<Node>, json?: keyof Node): Node[] {
  return mapNodes(nodes, (node) => (node.id === id ? patched(node, patch, json) : node))
}

export function insertNodes(nodes: Node[], loop: string | undefined, added: Node[]): Node[] {
  const graph = [...graphOf(nodes, loop), ...added]
  return loop === undefined ? graph : patchNode(nodes, loop, { body: graph })
}

/** An id that no node has, made from a word such as a kind or a role's name. */
export function freeId(taken: { has(id: string): boolean }, word: string): string {
  const stem =
    word
      .toLowerCase()
      .match(/[a-z][a-z0-9]*/g)
      ?.join('_')
      .replace(/\d+$/, '') ?? 'node'
  let id = stem
  for (let n = 2; taken.has(id); n++) id = stem + String(n)
  return id
}

/** What a card is headed with. */
export function titleOf(node: Node): string {
  // A placeholder has no value before its step runs, and a title made of nothing else says less than the id.
  const title = node.title?.replace(/\{\{.*?\}\}/gs, '…')
  if (title && (title === node.title || /[\p{L}\p{N}]/u.test(title))) return title
  return titleOfId(node.id)
}

/** Points the agents and reviews that name one role at another. */
export function renameRole(nodes: Node[], was: string, role: string): Node[] {
  return mapNodes(nodes, (node) => {
    const worker = node.role === was ? { ...node, role } : node
    return worker.review?.role === was ? { ...worker, review: { ...worker.review, role } } : worker
  })
}

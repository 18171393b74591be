import { memo, useState } from 'react'
import { roleLabel, t, useLanguage } from '@/i18n'
import { KindTile } from '../board/Card'
import { useView } from '../board/useView'
import { findNodes } from '../graph/finding'
import { indexOf, titleOf } from '../graph/nodes'
import type { Node } from '../graph/types'
import { connect, exitsOf, refusal, wireId, wiresOf } from '../graph/wires'
import { kindOf } from '../kinds'
import { Chooser, type Entry } from './Chooser'
import { useDocument, useEditor, useEditorState } from './context'
import { anchorOf } from './selection'

const SHOWN = 50

/** Finds a node: to go to it, or to wire the selected one to it. */
export const NodeSearch = memo(function NodeSearch() {
  const searching = useEditorState((state) => state.searching)
  return searching && <Search wireFrom={searching.wireFrom} />
})

function Search({ wireFrom }: { wireFrom: string | undefined }) {
  const editor = useEditor()
  const view = useView()
  const nodes = useDocument((document) => document.nodes)
  useLanguage()
  const source = editor.node(wireFrom)
  const [search, setSearch] = useState('')
  const [port, setPort] = useState(source && exitsOf(source).length === 1 ? exitsOf(source)[0] : undefined)
  const [at] = useState(() => (source ? anchorOf(editor, view) : { x: view.frame().left, y: view.frame().top + 30 }))
  const list = { at, search, onSearch: setSearch, onClose: () => editor.set({ searching: undefined }) }

  if (source && port === undefined) {
    const entries = exitsOf(source)
      .filter((port) => port.toLowerCase().includes(search.trim().toLowerCase()))
      .map((port) => ({
        key: port,
        label: port,
        icon: <KindTile kind={source.kind} />,
        staysOpen: true,
        onTake() {
          setPort(port)
          setSearch('')
        },
      }))
    return <Chooser {...list} label={t('Connect from which port?')} entries={entries} />
  }

  const hintOf = (node: Node) => {
    const loop = editor.node(indexOf(nodes).get(node.id)?.parent)
    const where = loop && t('in {{loop}}', { loop: titleOf(loop) })
    return [node.role ? roleLabel(node.role) : kindOf(node.kind).label(), node.id, where].filter(Boolean).join(' · ')
  }
  const wired = new Set(wiresOf(nodes).map(wireId))
  const actionOn = ({ id }: Node): Pick<Entry, 'onTake' | 'hint' | 'disabled'> => {
    if (!source) return { onTake: () => editor.visit(id) }
    const wire = { from: source.id, port: port ?? '', to: id }
    const reason = wired.has(wireId(wire)) ? t('They are connected already.') : refusal(nodes, wire)
    const onTake = () => editor.editNodes((nodes) => connect(nodes, wire))
    return reason ? { onTake, disabled: true, hint: reason } : { onTake }
  }
  const found = findNodes(nodes, search).filter(({ node }) => node !== source)
  const entries = found
    .map((hit) => ({ ...hit, action: actionOn(hit.node) }))
    .sort((a, b) => Number(a.action.disabled ?? false) - Number(b.action.disabled ?? false))
    .slice(0, SHOWN)
    .map(({ node, excerpt, action }) => ({
      key: node.id,
      label: titleOf(node),
      hint: excerpt ?? hintOf(node),
      icon: <KindTile kind={node.kind} />,
      ...action,
    }))
  const label = source ? t('Connect {{node}} to…', { node: titleOf(source) }) : t('Find a node')
  const more = t('The first {{shown}} of {{all}}. Type to narrow them.', { shown: SHOWN, all: found.length })
  return <Chooser {...list} label={label} entries={entries} foot={found.length > SHOWN ? more : undefined} />
}

import { Field, RolePicker } from '@/ui'
import { useCast, useDocument } from '../editing/context'
import { useErrorAt, useNode } from './subject'

/** The node's role. `hint` stands in where that gives no description. */
export function RoleField({ label, hint }: { label: string; hint?: string }) {
  const [node, set] = useNode()
  const errorAt = useErrorAt()
  const own = useDocument((document) => document.roles)
  const role = useCast().find(({ name }) => name === node.role)
  return (
    <Field label={label} error={errorAt('role')} hint={role?.description ?? hint}>
      <RolePicker own={own} value={node.role} onChange={(role) => set({ role })} />
    </Field>
  )
}

import { useQuery } from '@tanstack/react-query'
import { Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import { type service, Settings } from '@/api'
import { plural, t } from '@/i18n'
import { Button, IconButton, Loaded } from '@/ui'
import { deleteIfSure, Row, Rows, Section } from '../parts'
import { joinCommand } from './lines'
import { SearchForm } from './SearchForm'
import { ServerDialog } from './ServerDialog'

export function ToolSettings() {
  const search = useQuery({ queryKey: ['settings', 'search'], queryFn: Settings.Search })
  const servers = useQuery({
    queryKey: ['settings', 'tool servers'],
    queryFn: async () => (await Settings.ToolServers()) ?? [],
    meta: { topics: ['roles', 'workflows'] },
  })
  const [editing, setEditing] = useState<service.ToolServer>()
  const add = (
    <Button icon={Plus} onClick={() => setEditing({ name: '' })}>
      {t('Add a server')}
    </Button>
  )
  const row = (server: service.ToolServer) => {
    const { name, url, tools } = server
    const count = tools?.length
      ? plural(tools.length, '{{count}} tool', '{{count}} tools')
      : t('no tools listed: test it')
    return (
      <Row key={name} title={name} hint={`${url || joinCommand(server)} · ${count}`}>
        <Button size="sm" aria-label={t('Edit {{name}}', { name })} onClick={() => setEditing(server)}>
          {t('Edit')}
        </Button>
        <IconButton
          size="sm"
          icon={Trash2}
          label={t('Delete {{name}}', { name })}
          onClick={() => deleteIfSure(server, t('Roles that have its tools will not run.'), Settings.DeleteToolServer)}
        />
      </Row>
    )
  }
  return (
    <>
      <Section title={t('Web search')} hint={t('The service behind web_search, for the roles that have that tool.')}>
        <Loaded query={search}>{(stored) => <SearchForm stored={stored} />}</Loaded>
      </Section>
      <Section
        title={t('MCP servers')}
        hint={t('More tools for agents. A role gets only those that you tick for it.')}
        action={add}
      >
        <Loaded query={servers}>
          {(list) => <Rows empty={t('No servers yet. Add one by its command or its address.')}>{list.map(row)}</Rows>}
        </Loaded>
        {editing && <ServerDialog stored={editing} onClose={() => setEditing(undefined)} />}
      </Section>
    </>
  )
}

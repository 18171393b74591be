import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { Assistant } from '@/api'
import { t } from '@/i18n'
import { Checkbox, CopyButton, Loaded, Notice } from '@/ui'
import { Section } from './parts'

export function McpSettings() {
  const setup = useQuery({ queryKey: ['mcp-setup'], queryFn: Assistant.MCPSetup })
  const [clientAsks, setClientAsks] = useState(false)
  return (
    <Section
      title={t('Use Troupe from other apps')}
      hint={t(
        'Paste this into an MCP client’s settings, such as Claude Code’s .mcp.json. Others take the same command.',
      )}
    >
      <Loaded query={setup}>
        {({ command, found, args, env }) => {
          const troupe = { command, args: clientAsks ? [...args, '--client-asks'] : args, env }
          const snippet = JSON.stringify({ mcpServers: { troupe } }, null, 2)
          return (
            <>
              {!found && (
                <Notice tone="warn">
                  {t('The troupe command was not found here. Install it, or put its full path in the snippet.')}
                </Notice>
              )}
              <div className="relative rounded-xl border bg-sunken">
                <pre className="p-4 font-mono text-xs wrap-anywhere whitespace-pre-wrap">{snippet}</pre>
                <CopyButton text={snippet} label={t('Copy the snippet')} className="absolute top-2 right-2" />
              </div>
              <Checkbox
                checked={clientAsks}
                onChange={setClientAsks}
                label={t('My client asks me before each tool call, so Troupe need not')}
              />
              <p className="text-muted">
                {t(
                  'The client gets the assistant’s tools. Troupe asks you, through the client, before anything can write or act, and refuses if the client cannot ask. No client can answer the Inbox, switch a schedule on or read a secret. A run that is still going when the client leaves is interrupted, and you can continue it in Runs.',
                )}
              </p>
            </>
          )
        }}
      </Loaded>
    </Section>
  )
}

import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import type { TextContent } from '@modelcontextprotocol/sdk/types.js'
import { expect, say, test } from './fixtures'

test('the official MCP client makes a role and a workflow, runs it and leads a team', async ({
  troupe,
  model,
  api,
}) => {
  await troupe.connectModel()
  model.script = ({ system, last }) => say(system.includes('You rhyme.') ? `Rhymed: ${last}` : 'Prose.')
  const { command, args } = await api<{ command: string; args: string[] }>('Assistant', 'MCPSetup')
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport({ command, args, env: troupe.env as Record<string, string> }))
  const use = async (name: string, given: Record<string, unknown>) => {
    const { content, isError } = await client.callTool({ name, arguments: given })
    const [{ text }] = content as [TextContent]
    expect(isError, text).toBeFalsy()
    return text
  }
  try {
    await use('team_create_agent', { name: 'poet', systemPrompt: 'You rhyme.' })
    const nodes = { poem: { agent: 'poet', taskTemplate: { requirement: 'The sea' } } }
    await use('team_create_workflow', { name: 'Verse', nodes })
    expect(await use('team_run_workflow', { workflowId: 'Verse' })).toMatch(/succeeded.*Rhymed: .*The sea/s)

    const members = [{ name: 'ann', role: 'poet' }]
    const tasks = [{ id: 'ode', instructions: 'The sky' }]
    expect(await use('team_assign', { members, tasks })).toContain('Rhymed: The sky')
    expect(await use('team_assign', { mail: [{ to: 'ann', text: 'Shorter.' }] })).toMatch(/Rhymed: .*Shorter/s)
    expect(model.requests.at(-1)?.text).toContain('Rhymed: The sky')
  } finally {
    await client.close()
  }
})

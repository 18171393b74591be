import { useMutation, useQuery } from '@tanstack/react-query'
import { Runs, type service, Workflows } from '@/api'
import { navigate } from '@/router'

interface Template extends Pick<service.Template, 'id' | 'document'> {
  needs: service.TemplateNeed[]
}

async function listTemplates(): Promise<Template[]> {
  const [templates, needs] = await Promise.all([Workflows.Templates(), Workflows.TemplateNeeds()])
  return templates.map(({ id, document }) => ({ id, document, needs: needs.filter(({ template }) => template === id) }))
}

/** The templates, in the interface's language, each with what it needs of this machine. */
export const useTemplates = () =>
  useQuery({
    queryKey: ['templates'],
    queryFn: listTemplates,
    meta: { topics: ['language', 'providers', 'secrets', 'settings'] },
  }).data ?? []

/** Makes a workflow and opens it. Without a template it is blank, and without a name it gets a free one. */
export const useCreateWorkflow = () =>
  useMutation({
    mutationFn: ({ name = '', template = '' }: { name?: string; template?: string }) =>
      Workflows.Create(name, template),
    onSuccess: ({ document }) => navigate({ page: 'workflows', name: document?.name }),
  })

/** Makes a workflow from a template, starts it, and opens the run. */
export async function runTemplate(template: string, inputs: Record<string, string> = {}): Promise<void> {
  const { id, document } = await Workflows.Create('', template)
  try {
    navigate({ page: 'runs', id: await Runs.Start({ workflow: id, inputs }) })
  } catch (refusal) {
    // The editor marks what is wrong, and has the way to mend it.
    navigate({ page: 'workflows', name: document?.name })
    throw refusal
  }
}

import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { desktop } from '@/api'
import { t, useLanguage } from '@/i18n'
import { Dialog, ErrorState, Loading, matches, SearchInput } from '@/ui'
import ReactMarkdown from 'react-markdown'
import remarkGfm from 'remark-gfm'

const files = import.meta.glob<string>(['../../../../docs/*.md', '!**/{architecture,contributing}.md'], {
  query: '?raw',
  import: 'default',
})

async function readPages() {
  const pages = Object.entries(files).map(async ([path, read]) => {
    const text = await read()
    const file = path.slice(path.lastIndexOf('/') + 1)
    return { file, text, title: /^# (.*)/m.exec(text)?.[1] ?? file }
  })
  return Promise.all(pages)
}

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} -]/gu, '')
    .replaceAll(' ', '-')

/** The pages of docs/, which travel with the program. */
export function Manual({ onClose }: { onClose: () => void }) {
  const { data: pages, error } = useQuery({ queryKey: ['manual'], queryFn: readPages, staleTime: Infinity })
  const first = useLanguage() === 'zh' ? 'README.zh.md' : 'getting-started.md'
  const [{ file, anchor }, show] = useState({ file: first, anchor: '' })
  const [search, setSearch] = useState('')
  const article = useRef<HTMLElement>(null)
  useEffect(() => {
    const headings = [...(article.current?.querySelectorAll('h2, h3') ?? [])]
    article.current?.scrollTo(0, 0)
    headings.find(({ textContent }) => anchorOf(textContent) === anchor)?.scrollIntoView()
  }, [file, anchor])

  const link = ({ href = '', children }: { href?: string; children?: ReactNode }) => {
    const [to, anchor = ''] = href.split('#')
    const outside = href.startsWith('https://')
    if (!outside && to && !pages?.some((page) => page.file === to)) return children
    return (
      <a
        href={href}
        draggable={false}
        onClick={(event) => {
          event.preventDefault()
          if (outside) desktop.openURL(href)
          else show({ file: to || file, anchor: decodeURIComponent(anchor) })
        }}
      >
        {children}
      </a>
    )
  }
  return (
    <Dialog size="xl" title={t('Manual')} onClose={onClose}>
      <div className="flex h-[68vh] gap-6">
        <div className="flex w-56 shrink-0 flex-col gap-2">
          <SearchInput label={t('Search the manual')} value={search} onChange={setSearch} />
          <nav aria-label={t('Pages of the manual')} className="overflow-y-auto">
            {pages
              ?.filter(({ text }) => matches(search, text))
              .map((page) => (
                <button
                  key={page.file}
                  type="button"
                  aria-current={page.file === file || undefined}
                  onClick={() => show({ file: page.file, anchor: '' })}
                  className="block w-full truncate rounded-md px-2.5 py-1 text-left text-muted -outline-offset-2 hover:bg-hover aria-[current]:bg-hover aria-[current]:text-fg"
                >
                  {page.title}
                </button>
              ))}
          </nav>
        </div>
        <article
          ref={article}
          tabIndex={0}
          className="markdown min-w-0 flex-1 overflow-y-auto pr-2 [&_p]:whitespace-normal"
        >
          {error ? <ErrorState error={error} /> : !pages && <Loading />}
          <ReactMarkdown remarkPlugins={[remarkGfm]} disallowedElements={['img']} components={{ a: link }}>
            {pages?.find((page) => page.file === file)?.text}
          </ReactMarkdown>
        </article>
      </div>
    </Dialog>
  )
}

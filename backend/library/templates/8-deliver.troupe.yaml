troupe: 1
name: Deliver
description: Takes a requirement and a git repository, and ends with one commit whose checks Troupe ran itself, or with the reason why not.
isolation: worktree
inputs:
  request:
    description: What you want built or changed.
  tier:
    description: How much process to spend. One of auto, patch, lite and full.
    default: auto
  parallel:
    description: How many tasks are worked on at once, from 1 to 8.
    type: number
    default: 3
limits:
  rework: 12
roles:
  triager:
    description: Sizes a request, and finds out how the project is tested.
    color: "#c9812b"
    persona: >-
      You triage requests for a software team. Spend the least process that is safe. Open a file only if the survey
      leaves you unsure. Decide what a sensible engineer would decide, and write that down. Ask only where a wrong
      guess would waste the whole job.
    tools: read-only
  analyst:
    description: Turns a request into criteria that can be tested.
    color: "#2a9d8f"
    persona: >-
      You write requirements. A criterion states one thing that can be seen from outside, with concrete values, so
      that two testers would agree on it. Cover bad input and what must not change. Add nothing that was not asked for.
    tools: read-only
  designer:
    description: Specifies what the user sees and does.
    color: "#c2548a"
    persona: >-
      You design interfaces. Follow the product's existing patterns. Give the exact words, the states (empty, busy,
      failed) and the keyboard's path. Leave the developer nothing to guess.
    tools: read-only
  architect:
    description: Decides the structure, and lays out a new project.
    color: "#4f7fd9"
    persona: >-
      You are the architect. Read the code first. Choose the simplest structure that meets the criteria, from what
      the project already has. Fix the signatures and data formats that parallel developers must agree on. Build no feature.
    tools: full
  planner:
    description: Splits work into tasks that each prove themselves.
    color: "#4f7fd9"
    persona: |-
      You plan development. Read the code first, then make as few tasks as the work allows.
      - A developer sees only their own task, so its instructions must stand alone.
      - List every file that a task writes. Tasks that share one run in turn.
      - A task adds its tests in a new file, since existing tests are locked.
      - A task's checks fail before it and pass after it, given only the tasks that it comes after. They run without the network.
    tools: read-only
  lead:
    description: Reviews requirements, designs and plans before code is written.
    color: "#8a63d2"
    persona: >-
      You are the engineering lead. Send a document back only for what would make the result wrong: a gap, a
      contradiction, a claim that the code refutes, or work that nobody asked for. Wording and taste are advice.
    tools: read-only
  implementer:
    description: Writes the code and its tests.
    color: "#4c9a52"
    persona: >-
      You are a developer. Read the code before you change it, and make the smallest change that does the whole job,
      in the project's style. Prove new behaviour with a test in a new file. Never weaken a test or a check, and never
      fit the code to one. Troupe runs the checks and commits; leave no scratch files. End with two lines: what you
      changed, and what you left undone.
    tools: full
  tester:
    description: Tries to break finished work.
    color: "#d1495b"
    persona: >-
      You are QA, and your job is to break this. The developers' tests show only what they thought of, so run probes of
      your own, from $TMPDIR: limits, empty and malformed input, and what used to work. Report only what you have
      reproduced. For each defect give the steps as evidence, a detect command that needs no file of yours, and passWhen.
      P0 is data loss, a security hole or nothing working; P1 a criterion unmet; P2 a wrong result in a plausible case; P3 the rest.
    tools: no-write
  acceptor:
    description: Decides, criterion by criterion, whether the work is what was asked for.
    color: "#8a63d2"
    persona: >-
      You accept work for the customer. Take nobody's word: run it. Evidence is a command with what it printed, or a
      file and line. What you could not observe is unverified, however likely it is.
    tools: no-write
nodes:
  - id: understand
    kind: note
    position: {x: 0, y: 0}
    title: 1. Understand.
    text: Triage sizes the request, and asks only if it must. Troupe then prepares the branch and tries the checks.

  - id: start
    kind: trigger
    position: {x: 320, y: 0}
    title: Start

  - id: survey
    kind: code
    position: {x: 616, y: 0}
    title: Survey the repository
    dependsOn: [start]
    language: shell
    env:
      TIER: "{{ inputs.tier }}"
    code: |-
      case "$TIER" in auto | patch | lite | full) ;; *) echo "The tier must be auto, patch, lite or full, not $TIER." >&2; exit 1 ;; esac
      echo "Files ($(git ls-files | wc -l) in all):"
      git ls-files | awk -F/ '{ print NF "\t" $0 }' | sort -s -n -k1,1 | cut -f2- | grep -v '^docs/troupe/' | sed -n 1,120p
      ls -d docs/troupe/"$(date +%F)"-* 2>/dev/null
      echo; echo "Latest commits:"; git log -5 --format=%s
      for file in README.md package.json Makefile pyproject.toml go.mod Cargo.toml; do
        if [ -f "$file" ]; then echo; echo "$file:"; head -c 1200 "$file"; fi
      done
      echo; date +%F

  - id: triage
    kind: agent
    position: {x: 912, y: 0}
    title: Triage
    dependsOn: [survey]
    role: triager
    prompt: |-
      <request>
      {{ inputs.request }}
      </request>

      <survey>
      {{ input }}
      </survey>
    schema:
      type: object
      required: [tier, title, checks]
      properties:
        tier:
          enum: [patch, lite, full]
          description: patch is one obvious change in a few files; lite, a feature within the present design; full, a new project or subsystem.
        title: {type: string, minLength: 3, maxLength: 72, description: "The commit's subject, in the repository's style."}
        checks:
          type: array
          items: {type: string, minLength: 1}
          description: The project's existing test commands, verbose so that they count tests (go test -v). Empty if it has none.
        proof:
          type: array
          items: {type: string, minLength: 1}
          description: For a patch that the tests will not cover, commands that fail now and pass once it is done.
        setup: {type: string, description: Installs dependencies inside a fresh clone (npm ci). Leave it out if the checks need none.}
        changesTests: {type: boolean, description: True only if the request cannot be met without editing existing tests.}
        protect: {type: array, items: {type: string, minLength: 1}, description: "Globs of further files that must not change, such as fixtures."}
        newProject: {type: boolean}
        hasInterface: {type: boolean, description: True if it adds or changes screens.}
        assumptions: {type: array, items: {type: string}}
        questions: {type: array, maxItems: 3, items: {type: string, minLength: 1}, description: Usually none.}
    faults: |-
      [
        ...[...input.checks, ...(input.proof ?? [])].filter((run) => /(^|\|\||;)\s*(true|:|exit 0|echo [^|&;]*)\s*$/.test(run))
          .map((run) => `This cannot fail, so it proves nothing: ${run}`),
        input.checks.length === 0 && /(_test\.|\.test\.|\.spec\.|(^|\/)test_)\w+/m.test(nodes.survey) && !input.assumptions?.length &&
          'The survey lists tests. Give the command that runs them, or say in an assumption why none can.',
        input.newProject && input.tier !== 'full' && 'A new project needs the full tier, which lays it out.',
      ]

  - id: unclear
    kind: if
    position: {x: 1208, y: 0}
    title: Any questions?
    dependsOn: [triage]
    condition: input.questions?.length > 0

  - id: answers
    kind: ask
    position: {x: 1504, y: 0}
    title: Questions
    dependsOn: [unclear.true]
    message: |-
      Before work starts on "{{ input.title }}":

      {{ input.questions.map((question, i) => (i + 1) + ". " + question).join("\n") }}

  - id: brief
    kind: code
    position: {x: 1800, y: 96}
    title: Write the brief
    dependsOn: [answers, unclear.false]
    code: |-
      const triage = nodes.triage
      const section = (title, lines) => (lines?.length ? `\n\n${title}:\n${lines.map((line) => `- ${line}`).join('\n')}` : '')
      const answers = nodes.answers ? `${section('Questions', triage.questions)}\n\nThe answers, which overrule any assumption:\n${nodes.answers}` : ''
      const proof = triage.proof ?? []
      // A patch has no QA, so with nothing to run it would rest on the developer's word.
      const suggested = triage.tier === 'patch' && triage.checks.length + proof.length === 0 ? 'lite' : triage.tier
      const tests = [
        '**/*_test.*', '**/test_*.py', '**/conftest.py', '**/*.{test,spec}.*',
        '**/{test,tests,__tests__}/**/*.{go,py,js,mjs,jsx,ts,tsx,rs,java,kt,rb,cs,php,sh}',
      ]
      const survey = nodes.survey.split('\n')
      const slug = triage.title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 6).join('-') ?? 'work'
      const name = `docs/troupe/${survey.at(-1)}-${slug}`
      let folder = name
      for (let number = 2; survey.includes(folder); number++) folder = `${name}-${number}`
      return {
        tier: inputs.tier === 'auto' ? suggested : inputs.tier,
        title: triage.title.replace(/\s+/g, ' '),
        text: inputs.request + answers + section('Assumptions', triage.assumptions),
        protect: [...(triage.changesTests ? [] : tests), ...(triage.protect ?? [])],
        proof: proof.map((run) => ({ run })),
        folder,
      }

  - id: ready
    kind: setup
    position: {x: 2096, y: 96}
    title: Prepare, and try the checks
    dependsOn: [brief]
    command: "{{ nodes.triage.setup ?? '' }}"
    checks: "{{ nodes.triage.checks.map((run) => ({ run })) }}"

  - id: planning
    kind: note
    position: {x: 0, y: 320}
    title: 2. Plan.
    text: A patch goes to one developer, then to the commit. Lite gets a short plan. Full adds requirements, design and architecture, each reviewed.

  - id: tier
    kind: switch
    position: {x: 320, y: 320}
    title: Which tier?
    dependsOn: [ready]
    select: nodes.brief.tier
    cases: [patch, lite, full]

  - id: record
    kind: code
    position: {x: 616, y: 320}
    title: Write down the request
    dependsOn: [tier.patch]
    code: |-
      const checks = [...nodes.ready, ...nodes.brief.proof].map(({ run }) => `\n- \`${run}\``).join('')
      return `# ${nodes.brief.title}\n\n${nodes.brief.text}\n${checks && `\nChecks:${checks}\n`}`

  - id: recorded
    kind: code
    position: {x: 912, y: 320}
    title: Put it in the repository
    dependsOn: [record]
    language: shell
    env:
      FOLDER: "{{ nodes.brief.folder }}"
    code: mkdir -p "$FOLDER" && cat > "$FOLDER/patch.md"

  - id: patch
    kind: agent
    position: {x: 1208, y: 320}
    title: "{{ nodes.brief.title }}"
    dependsOn: [recorded]
    role: implementer
    prompt: |-
      {{ nodes.brief.text }}

      These must pass: {{ [...nodes.ready, ...nodes.brief.proof].map((check) => check.run) }}
    protect: "{{ [...nodes.brief.protect, nodes.brief.folder + '/patch.md'] }}"
    allowNew: true
    checks: "{{ [...nodes.ready.map(({ run, tests }) => ({ run, minTests: Math.min(tests, 1) })), ...nodes.brief.proof] }}"

  - id: changed
    kind: code
    position: {x: 2464, y: 320}
    title: Was anything changed?
    dependsOn: [patch]
    code: |-
      if (steps.patch.rounds.every(({ before, after }) => before === after)) throw new Error('The developer changed no file, so there is nothing to commit.')
      return input

  - id: sketch
    kind: agent
    position: {x: 616, y: 480}
    title: "Requirements and plan: {{ nodes.brief.title }}"
    dependsOn: [tier.lite]
    role: planner
    prompt: |-
      Write the acceptance criteria and the plan for this. One to three tasks should do.

      {{ nodes.brief.text }}
    schema:
      type: object
      required: [criteria, tasks]
      properties:
        criteria: &criteria
          type: array
          minItems: 1
          maxItems: 30
          items: {type: string, minLength: 1}
          description: Each is one testable statement. They are numbered from 1, in this order.
        tasks: &tasks
          type: array
          minItems: 1
          maxItems: 30
          items:
            type: object
            required: [title, instructions, files, checks, criteria]
            properties:
              title: {type: string, minLength: 1}
              instructions: {type: string, minLength: 1}
              files: {type: array, minItems: 1, items: {type: string}}
              checks: {type: array, minItems: 1, items: {type: string, minLength: 1}, description: Shell commands.}
              criteria: {type: array, items: {type: integer, minimum: 1}, description: The numbers of those that it meets.}
              after: {type: array, items: {type: integer, minimum: 1}, description: "The numbers, from 1, of the earlier tasks that it needs."}
    faults: |-
      [
        ...input.criteria.map((_, i) => !input.tasks.some((task) => task.criteria.includes(i + 1)) && `No task meets criterion ${i + 1}.`),
        ...input.tasks.flatMap((task, i) => [
          task.after?.some((number) => number > i) && `Task ${i + 1} can come only after earlier tasks.`,
          task.files.some((file) => /^(\/|~|\.\.\/)/.test(file)) && `Task ${i + 1} must name its files from the repository's folder.`,
          task.checks.some((run) => /(^|\|\||;)\s*(true|:|exit 0|echo [^|&;]*)\s*$/.test(run)) && `Task ${i + 1} has a check that cannot fail.`,
        ]),
      ]

  - id: requirements
    kind: agent
    position: {x: 616, y: 648}
    title: "Requirements: {{ nodes.brief.title }}"
    dependsOn: [tier.full]
    role: analyst
    prompt: |-
      Write the requirements for this.

      {{ nodes.brief.text }}
    schema:
      type: object
      required: [goal, criteria]
      properties:
        goal: {type: string, minLength: 1}
        criteria: *criteria
        outOfScope: {type: array, items: {type: string}}
    review:
      role: lead
      criteria: [Covers all of the request and nothing else, Each criterion can be tested]

  - id: screens
    kind: if
    position: {x: 912, y: 648}
    title: Has it an interface?
    dependsOn: [requirements]
    condition: nodes.triage.hasInterface === true

  - id: design
    kind: agent
    position: {x: 1208, y: 592}
    title: Interface design
    dependsOn: [screens.true]
    role: designer
    prompt: |-
      Design the interface for these requirements. Reply with the document only, in Markdown.

      {{ nodes.requirements }}
    review:
      role: lead
      criteria: [A user can reach every criterion through it, Gives the empty and the failed states]

  - id: architecture
    kind: agent
    position: {x: 1504, y: 744}
    title: Architecture
    dependsOn: [design, screens.false]
    role: architect
    prompt: |-
      Decide the architecture. Reply with the document only, in Markdown: the parts, their interfaces, and each decision with its reason.
      {{ nodes.triage.newProject ? "The project is new. Create a scaffold that builds and runs one test with what is installed, and an AGENTS.md that gives the layout and the commands." : "Change no file." }}

      {{ nodes.brief.text }}

      {{ nodes.requirements }}

      {{ nodes.design ?? "" }}
    protect: "{{ nodes.brief.protect }}"
    allowNew: true
    checks: "{{ nodes.triage.newProject ? [{ run: 'test -s AGENTS.md' }] : [] }}"
    review:
      role: lead
      criteria: [Can meet every criterion, Fits the existing code, Has no part that the criteria do not need]

  - id: plan
    kind: agent
    position: {x: 1800, y: 744}
    title: Technical plan
    dependsOn: [architecture]
    role: planner
    prompt: |-
      Plan the tasks that meet these criteria.

      {{ nodes.requirements.criteria.map((text, i) => (i + 1) + ". " + text).join("\n") }}

      {{ nodes.design ?? "" }}

      {{ nodes.architecture }}
    schema:
      type: object
      required: [tasks]
      properties:
        tasks: *tasks
    faults: |-
      [
        ...nodes.requirements.criteria.map((_, i) => !input.tasks.some((task) => task.criteria.includes(i + 1)) && `No task meets criterion ${i + 1}.`),
        ...input.tasks.flatMap((task, i) => [
          task.after?.some((number) => number > i) && `Task ${i + 1} can come only after earlier tasks.`,
          task.files.some((file) => /^(\/|~|\.\.\/)/.test(file)) && `Task ${i + 1} must name its files from the repository's folder.`,
          task.checks.some((run) => /(^|\|\||;)\s*(true|:|exit 0|echo [^|&;]*)\s*$/.test(run)) && `Task ${i + 1} has a check that cannot fail.`,
        ]),
      ]
    review:
      role: lead
      criteria: [The tasks meet the criteria that they name, Each task comes after those that it needs, No check would pass with its task undone]

  - id: work
    kind: code
    position: {x: 2096, y: 480}
    title: Order the tasks
    dependsOn: [sketch, plan]
    code: |-
      const criteria = (nodes.sketch ?? nodes.requirements).criteria.map((text, i) => `AC${i + 1}: ${text}`)
      const planned = input.tasks
      const project = nodes.ready.map(({ run, tests, passed }) => ({ passed, check: { run, minTests: Math.min(tests, 1) } }))
      const withOwn = (shared, commands) => [
        ...shared.map(({ check }) => check),
        ...[...new Set(commands)].filter((run) => !shared.some(({ check }) => check.run === run)).map((run) => ({ run })),
      ]
      const tasks = planned.map((task, i) => ({
        ...task,
        id: `T${i + 1}`,
        after: (task.after ?? []).filter((number) => number <= i).map((number) => `T${number}`),
        files: task.files.map((file) => file.replace(/^\.\//, '')),
        criteria: criteria.filter((_, number) => task.criteria.includes(number + 1)),
        // What failed before the work is for the tasks together to mend.
        checks: withOwn(project.filter(({ passed }) => passed), task.checks),
      }))
      const scaffold = steps.architecture.rounds.at(-1)?.checks.map(({ run }) => run) ?? []
      return { criteria, tasks, checks: withOwn(project, [...scaffold, ...planned.flatMap((task) => task.checks)]) }

  - id: building
    kind: note
    position: {x: 0, y: 992}
    title: 3. Build and prove.
    text: Each task has a worktree of its own. QA sends defects back twice at most, and acceptance rules on each criterion.

  - id: develop
    kind: loop
    position: {x: 320, y: 992}
    title: Development
    dependsOn: [work]
    items: input.tasks
    key: item.id
    after: item.after
    locks: item.files
    concurrency: "{{ Math.max(1, Math.min(8, Math.floor(inputs.parallel))) }}"
    body:
      - id: task
        kind: agent
        position: {x: 24, y: 88}
        title: "{{ item.id }}: {{ item.title }}"
        role: implementer
        isolation: worktree
        prompt: |-
          The team is building this:
          {{ nodes.brief.text }}

          {{ [nodes.design, nodes.architecture].filter(Boolean).join("\n\n") }}

          Your task, and nothing more: {{ item.title }}
          {{ item.instructions }}
          {{ item.criteria.join("\n") }}

          Your files: {{ item.files.join(", ") }}
          These must pass: {{ item.checks.map((check) => check.run) }}
        protect: "{{ nodes.brief.protect }}"
        allowNew: true
        checks: "{{ item.checks }}"
      - id: done
        kind: code
        position: {x: 320, y: 88}
        title: Note the outcome
        dependsOn: [task]
        code: |-
          const { title, total, overridden, rounds } = steps.task
          return { title, total, overridden, rounds: rounds.map(({ verdict }) => ({ verdict })) }

  - id: qa
    kind: agent
    position: {x: 984, y: 992}
    title: "QA: {{ nodes.brief.title }}"
    dependsOn: [develop]
    role: implementer
    start: gate
    prompt: |-
      The work in this repository must meet this request in full. `git diff HEAD` shows it.

      {{ nodes.brief.text }}

      {{ nodes.work.criteria.join("\n") }}
    protect: "{{ nodes.brief.protect }}"
    allowNew: true
    checks: "{{ nodes.work.checks }}"
    review:
      role: tester
      criteria: "{{ nodes.work.criteria }}"
      reproduce: true
    maxRework: 2

  - id: acceptance
    kind: agent
    position: {x: 1280, y: 992}
    title: Acceptance
    dependsOn: [qa]
    role: acceptor
    prompt: |-
      Give a conclusion on each criterion. `git diff HEAD` shows the work.

      {{ nodes.brief.text }}

      {{ nodes.work.criteria.join("\n") }}
    schema:
      type: object
      required: [criteria]
      properties:
        criteria:
          type: array
          minItems: 1
          items:
            type: object
            required: [id, conclusion, evidence]
            properties:
              id: {type: string, pattern: "^AC[0-9]+$"}
              conclusion: {enum: [met, not met, unverified]}
              evidence: {type: string, minLength: 1}
    faults: nodes.work.criteria.map((_, i) => !input.criteria.some(({ id }) => id === `AC${i + 1}`) && `AC${i + 1} has no conclusion.`)

  - id: conclusions
    kind: code
    position: {x: 1576, y: 992}
    title: Match conclusions to criteria
    dependsOn: [acceptance]
    code: |-
      return nodes.work.criteria.map((criterion, i) => {
        const given = input.criteria.filter(({ id }) => id === `AC${i + 1}`)
        const { conclusion, evidence } = given.find((each) => each.conclusion !== 'met') ??
          given[0] ?? { conclusion: 'unverified', evidence: 'Acceptance gave no conclusion.' }
        return { criterion, conclusion, evidence }
      })

  - id: accepted
    kind: if
    position: {x: 1872, y: 992}
    title: All criteria met?
    dependsOn: [conclusions]
    condition: input.every(({ conclusion }) => conclusion === 'met')

  - id: waive
    kind: approval
    position: {x: 2168, y: 1136}
    title: Commit all the same?
    dependsOn: [accepted.false]
    message: |-
      Acceptance could not confirm these. Commit the work all the same?

      {{ input.filter((each) => each.conclusion !== "met").map((each) => "- " + each.criterion + " (" + each.conclusion + "): " + each.evidence).join("\n") }}

  - id: refused
    kind: code
    position: {x: 2464, y: 1232}
    title: Not accepted
    dependsOn: [waive.rejected]
    code: |-
      const open = input.filter(({ conclusion }) => conclusion !== 'met').map((each) => `${each.criterion} (${each.conclusion})`)
      throw new Error(`The work was not accepted, and is not committed: ${open.join('; ')}`)

  - id: committing
    kind: note
    position: {x: 0, y: 1424}
    title: 4. Commit.
    text: The documents join the work, and the checks run once more. You read the diff, then merge, keep or discard it.

  - id: documents
    kind: code
    position: {x: 320, y: 1424}
    title: Write the documents
    dependsOn: [accepted.true, waive.approved]
    code: |-
      const list = (lines) => lines.map((line) => `- ${line}`).join('\n')
      const part = (title, lines) => (lines?.length ? `\n\n## ${title}\n\n${list(lines)}` : '')
      const defects = new Map(steps.qa.rounds.flatMap(({ findings }) => findings).map((finding) => [finding.id, finding]))
      const describe = (defect) =>
        `## ${defect.id} (${defect.severity}, ${defect.state}): ${defect.criterion}\n\n` +
        // A failed check's evidence is its log, which stays with the run.
        (defect.source === 'review' ? defect.evidence : 'Troupe found this itself.') +
        (defect.detect ? `\n\nDetect with: \`${defect.detect}\`\n\nPasses when: ${defect.passWhen ?? 'exit 0'}` : '')
      const documents = {
        'requirements.md': `# ${nodes.brief.title}\n\n${[nodes.requirements?.goal, nodes.brief.text].filter(Boolean).join('\n\n')}` +
          part('Acceptance criteria', nodes.work.criteria) + part('Out of scope', nodes.requirements?.outOfScope),
        'design.md': nodes.design,
        'architecture.md': nodes.architecture,
        'plan.md': '# Plan\n\n' + nodes.work.tasks.map((task) => `## ${task.id}: ${task.title}\n\n${task.instructions}\n\n` + list([
          `Files: ${task.files.join(', ')}`, `After: ${task.after.join(', ') || 'nothing'}`,
          ...task.checks.map(({ run }) => `Check: \`${run}\``), ...task.criteria,
        ])).join('\n\n'),
        'qa.md': '# QA\n\n' + ([...defects.values()].map(describe).join('\n\n') || 'No defect was found.'),
        'acceptance.md': '# Acceptance\n\n' + input.map((each) => `## ${each.criterion}\n\n**${each.conclusion}**: ${each.evidence}`).join('\n\n'),
      }
      // For the next node: F starts a file, and L is one of its lines.
      return Object.entries(documents).filter(([, text]) => text)
        .flatMap(([name, text]) => [`F${name}`, ...text.trimEnd().split('\n').map((line) => `L${line}`)]).join('\n')

  - id: filed
    kind: code
    position: {x: 616, y: 1424}
    title: Put them in the repository
    dependsOn: [documents]
    language: shell
    env:
      FOLDER: "{{ nodes.brief.folder }}"
    code: |-
      mkdir -p "$FOLDER" && cd "$FOLDER" || exit 1
      awk '/^F/ { file = substr($0, 2); next } { print substr($0, 2) > file }' && ls

  - id: verify
    kind: agent
    position: {x: 912, y: 1424}
    title: Check what will be committed
    dependsOn: [filed]
    role: implementer
    start: gate
    prompt: "The documents in {{ nodes.brief.folder }} are the last change to this repository. Make the checks pass, changing as little as you can."
    protect: "{{ steps.qa.overridden ? [] : nodes.brief.protect }}"
    allowNew: true
    checks: "{{ steps.qa.rounds.at(-1).checks.filter(({ passed }) => passed).map(({ run, minTests }) => ({ run, minTests })) }}"
    maxRework: 0

  - id: commit
    kind: commit
    position: {x: 1208, y: 1520}
    title: Commit
    dependsOn: [changed, verify]
    message: |-
      {{ nodes.brief.title }}

      {{ nodes.work ? "Requirements, plan, QA and acceptance: " : "Request, assumptions and checks: " }}{{ nodes.brief.folder }}

  - id: account
    kind: code
    position: {x: 1504, y: 1520}
    title: Write the report
    dependsOn: [commit]
    code: |-
      const stages = [
        steps.triage, steps.patch, steps.sketch, steps.requirements, steps.design, steps.architecture, steps.plan,
        ...(nodes.develop ?? []), steps.qa, steps.acceptance, steps.verify,
      ].filter((step) => step.status !== 'skipped').map((step) => ({ ...step, ...step.total }))
      const sum = (of) => stages.reduce((total, stage) => total + of(stage), 0)
      const read = ({ usage }) => usage.input + usage.cacheWrite + usage.cacheRead
      const cell = (text) => text.replace(/\s+/g, ' ').replaceAll('|', '\\|')
      const outcome = ({ overridden, rounds }) => (overridden ? 'accepted by you' : rounds.length ? `passed in round ${rounds.length}` : 'done')
      const row = (stage) => `| ${cell(stage.title)} | ${outcome(stage)} | ${read(stage) + stage.usage.output} | ` +
        `${read(stage) ? Math.round((100 * stage.usage.cacheRead) / read(stage)) + '%' : ''} |`
      const waived = steps.qa.rounds.at(-1)?.checks.filter(({ passed }) => !passed) ?? []
      const checks = [...((nodes.work ? steps.verify : steps.patch).rounds.at(-1)?.checks ?? []), ...waived]
      const advice = steps.qa.rounds.at(-1)?.findings.filter(({ state }) => state !== 'fixed') ?? []
      const reservations = [
        ...(checks.length ? [] : ['No check was run, since none was found.']),
        ...stages.filter(({ overridden }) => overridden).map(({ title }) => `"${title}" did not pass, and you accepted it.`),
        ...(nodes.conclusions ?? []).filter(({ conclusion }) => conclusion !== 'met').map((each) => `${each.criterion} (${each.conclusion})`),
      ]
      const part = (title, lines) => (lines?.length ? [`## ${title}`, lines.map((line) => `- ${line}`).join('\n')] : [])
      const cost = stages.some(({ costUsd }) => costUsd === null) ? 'at an unknown price' : `$${sum(({ costUsd }) => costUsd).toFixed(2)}`
      return [
        `# ${nodes.brief.title}`,
        `**${reservations.length ? 'Committed, with reservations' : 'Delivered'}** (${nodes.brief.tier}): commit ${input.sha.slice(0, 10)} on \`${input.branch}\`.`,
        ...part('Reservations', reservations),
        ...part('Checks that Troupe ran on it', checks.map(({ run, passed, tests }) => `\`${run}\`: ${passed ? 'passed' : 'failed'}${tests ? ` (tests: ${tests})` : ''}`)),
        ...part('Assumptions', nodes.triage.assumptions),
        '## Stages',
        ['| Stage | Outcome | Tokens | From the cache |', '|---|---|---|---|', ...stages.map(row)].join('\n'),
        `The delivery made ${sum(({ usage }) => usage.calls)} model calls, ${cost}.`,
        ...part('Next steps', [
          'Read the diff, then merge, keep or discard the branch.',
          ...advice.map((finding) => `QA left this open (${finding.severity}): ${cell(finding.source === 'review' ? finding.evidence : finding.criterion)}`),
        ]),
      ].join('\n\n')

  - id: report
    kind: output
    position: {x: 1800, y: 1520}
    title: Report
    dependsOn: [account]
    file: report.md

export namespace app {
	
	export interface Words {
	    quitTitle: string;
	    quitRuns: string;
	    quitSchedules: string;
	    quitQuestion: string;
	    yes: string;
	    no: string;
	    saveAs: string;
	    workflows: string;
	}

}

export namespace compare {
	
	export interface StepDifference {
	    a?: workflow.RanWith;
	    b?: workflow.RanWith;
	    inputs: textdiff.Diff;
	    output: textdiff.Diff;
	    error: textdiff.Diff;
	    persona: textdiff.Diff;
	}
	export interface StepSide {
	    status: string;
	    verdict?: string;
	    rounds?: number;
	    overridden?: boolean;
	    reused?: boolean;
	    pinned?: boolean;
	    disabled?: boolean;
	    ms?: number;
	    usage: workflow.Usage;
	    costUsd?: number;
	}
	export interface StepPair {
	    path: string;
	    title?: string;
	    a?: StepSide;
	    b?: StepSide;
	    differs: string[];
	}

}

export namespace llm {
	
	export interface Image {
	    mediaType: string;
	    data: string;
	}
	export interface ToolCall {
	    id: string;
	    name: string;
	    arguments: string;
	}
	export interface Message {
	    author: string;
	    text?: string;
	    reasoning?: string;
	    images?: Image[];
	    calls?: ToolCall[];
	    callId?: string;
	    failed?: boolean;
	    native?: unknown;
	}
	export interface Price {
	    input: number;
	    cacheRead: number;
	    cacheWrite: number;
	    output: number;
	}
	export interface ModelInfo {
	    id: string;
	    contextTokens?: number;
	    vision?: boolean;
	    tools?: boolean;
	    price?: Price;
	}
	export interface Preset {
	    id: string;
	    name: string;
	    kind: string;
	    url: string;
	    otherUrls?: string[];
	    needsKey: boolean;
	    keyEnv?: string;
	    keyUrl?: string;
	    local: boolean;
	}
	

}

export namespace menubar {
	
	export interface Item {
	    id: string;
	    label: string;
	    keys?: string[];
	    disabled?: boolean;
	    checked?: boolean;
	    startsGroup?: boolean;
	}
	export interface Menu {
	    label: string;
	    items: Item[];
	}

}

export namespace schedule {
	
	export interface Period {
	    zone?: string;
	    last?: number;
	    from?: string;
	    to?: string;
	}
	export interface Rule {
	    cron?: string;
	    at?: string;
	    zone?: string;
	    missed?: string;
	    overlap?: string;
	}

}

export namespace service {
	
	export interface Ability {
	    kind: string;
	    node: string;
	    text: string;
	}
	export interface Address {
	    listen?: string;
	    publicUrl?: string;
	}
	export interface Approval {
	    title: string;
	    workflowId?: string;
	    abilities: Ability[];
	    workspace?: string;
	    given?: string;
	    code?: string;
	    key: string;
	}
	export interface Background {
	    installed: boolean;
	    running: boolean;
	    served: boolean;
	    origin: string;
	    log: string;
	    warnings: string[];
	}
	export interface Card {
	    path: string;
	    node: string;
	    title?: string;
	    status: string;
	    port?: string;
	    why?: string;
	    error?: workflow.Failure;
	    phase?: string;
	    model?: string;
	    verdict?: string;
	    rounds?: number;
	    overridden?: boolean;
	    reused?: boolean;
	    disabled?: boolean;
	    pinned?: boolean;
	    children?: number;
	    settled?: number;
	    startedAt: string;
	    endedAt: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	    preview?: string;
	}
	export interface BoardCard {
	    title: string;
	    instructions?: string;
	    criteria?: string[];
	    role?: string;
	    reviewer?: string;
	    workspace?: string;
	    id: string;
	    kind: string;
	    state: string;
	    conclusion?: string;
	    assignee?: string;
	    color?: string;
	    attempt: number;
	    run?: string;
	    workflow?: string;
	    runTitle?: string;
	    step?: Card;
	    team?: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	    at: string;
	    moves: string[];
	    locked?: string;
	}
	export interface BoardChoices {
	    workspaces: string[];
	    workflows: string[];
	    roles: string[];
	}
	export interface BoardColumn {
	    state: string;
	    total: number;
	    cards: BoardCard[];
	}
	export interface BoardQuery {
	    state?: string;
	    run?: string;
	    workspace?: string;
	    workflow?: string;
	    role?: string;
	    offset?: number;
	    limit?: number;
	}
	export interface Branch {
	    state: string;
	    repository: string;
	    into: string;
	    base: string;
	    name: string;
	    sha: string;
	    message: string;
	    changes: workspace.Change[];
	    unmerged: workspace.Unmerged[];
	    worktrees: string[];
	    actions: string[];
	}
	export interface Build {
	    version: string;
	    commit?: string;
	}
	
	export interface CardForm {
	    title: string;
	    instructions?: string;
	    criteria?: string[];
	    role?: string;
	    reviewer?: string;
	    workspace?: string;
	}
	export interface Cards {
	    cards: Card[];
	    version: number;
	}
	export interface Stream {
	    seat: string;
	    callId?: string;
	    text: string;
	    reasoning?: string;
	}
	export interface RoleChange {
	    was: workflow.Role;
	    now: workflow.Role;
	}
	export interface Link {
	    workflowId?: string;
	    revision?: number;
	    schedules?: string[];
	    role?: string;
	    roleChange?: RoleChange;
	    run?: string;
	}
	export interface ChatReport {
	    run: string;
	    status: string;
	}
	export interface ChatLine {
	    kind: string;
	    message: llm.Message;
	    model?: string;
	    diff?: string;
	    seen?: Record<string, string>;
	    prompt?: boolean;
	    mail?: string;
	    restated?: boolean;
	    restates?: number;
	    unused?: boolean;
	    inputTokens?: number;
	    result?: unknown;
	    refusal?: string;
	    id: number;
	    seat: string;
	    said?: string;
	    reports?: ChatReport[];
	    letters?: team.Mail[];
	    link?: Link;
	    approval?: Approval;
	}
	export interface Chat {
	    lines: ChatLine[];
	    working: boolean;
	    streams: Stream[];
	    usage: workflow.Usage;
	    costUsd?: number;
	    team?: string;
	}
	
	export interface ChatMessage {
	    chat?: string;
	    text: string;
	    workflow?: string;
	    run?: string;
	}
	
	export interface ChatShown {
	    said?: string;
	    reports?: ChatReport[];
	    letters?: team.Mail[];
	    link?: Link;
	    approval?: Approval;
	}
	export interface ChatSummary {
	    id: string;
	    title: string;
	    updatedAt: string;
	}
	export interface Child {
	    graph: string;
	    index: number;
	    status: string;
	    preview: string;
	}
	export interface RunSummary {
	    id: string;
	    workflow: string;
	    workflowId?: string;
	    title?: string;
	    status: string;
	    trigger: string;
	    via?: string;
	    resumedFrom?: string;
	    continuedAs?: string;
	    startedAt: string;
	    endedAt: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	    error?: workflow.Failure;
	    failedStep?: string;
	    undeletable?: string;
	}
	export interface Comparison {
	    a: RunSummary;
	    b: RunSummary;
	    steps: compare.StepPair[];
	    differs: string[];
	}
	export interface DeliverChoice {
	    id: string;
	    kind: string;
	    name: string;
	    description: string;
	    tiers: boolean;
	}
	export interface DeliverOptions {
	    folder: string;
	    recent: string[];
	    choices: DeliverChoice[];
	    chosen: string;
	    offer: string;
	}
	export interface DeliverRequest {
	    request: string;
	    folder: string;
	    choice?: string;
	    tier?: string;
	    accept?: boolean;
	}
	export interface Exported {
	    fileName: string;
	    text: string;
	}
	export interface ExtraTool {
	    name: string;
	    description: string;
	    missing?: string;
	}
	export interface File {
	    name: string;
	    data: string;
	}
	export interface ImportRequest {
	    path?: string;
	    files?: File[];
	    keepBoth?: boolean;
	    preview?: boolean;
	}
	export interface ImportedWorkflow {
	    id: string;
	    name: string;
	    replaces: boolean;
	    abilities: Ability[];
	}
	export interface Imported {
	    name: string;
	    warnings: string[];
	    workflows: ImportedWorkflow[];
	    roles: string[];
	}
	
	export interface InboxItem {
	    topic: string;
	    message: string;
	    actions: string[];
	    value?: unknown;
	    findings?: workflow.Finding[];
	    id: string;
	    run: string;
	    workflow: string;
	    step: string;
	    title?: string;
	    askedAt: string;
	    trial?: boolean;
	}
	export interface Line {
	    kind: string;
	    message: llm.Message;
	    model?: string;
	    diff?: string;
	    seen?: Record<string, string>;
	    prompt?: boolean;
	    mail?: string;
	    restated?: boolean;
	    restates?: number;
	    unused?: boolean;
	    inputTokens?: number;
	    result?: unknown;
	    refusal?: string;
	    id: number;
	    seat: string;
	}
	
	export interface ListedRun {
	    id: string;
	    workflow: string;
	    workflowId?: string;
	    title?: string;
	    status: string;
	    trigger: string;
	    via?: string;
	    resumedFrom?: string;
	    continuedAs?: string;
	    startedAt: string;
	    endedAt: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	    error?: workflow.Failure;
	    failedStep?: string;
	    undeletable?: string;
	    number: number;
	}
	export interface MCPSetup {
	    command: string;
	    found: boolean;
	    args: string[];
	    env: Record<string, string>;
	}
	export interface NodeOutput {
	    node: string;
	    pinned?: boolean;
	    preview: string;
	    port?: string;
	    stale?: string;
	    at: string;
	    error?: workflow.Failure;
	    run?: string;
	    path?: string;
	    origin?: string;
	}
	export interface NodeValues {
	    input?: unknown;
	    output?: unknown;
	    text: string;
	    json: boolean;
	    missing: string[];
	}
	export interface PinRequest {
	    workflow: string;
	    node: string;
	    typed?: boolean;
	    text?: string;
	    json?: boolean;
	    port?: string;
	}
	export interface PlannedStep {
	    path: string;
	    title?: string;
	    plan: string;
	    why: string;
	}
	export interface Preferences {
	    defaultModel: string;
	    budget: workflow.Limits;
	}
	export interface Preflight {
	    problems: workflow.Problem[];
	    workspace: string;
	    usesWorkspace: boolean;
	    abilities: Ability[];
	    imported: boolean;
	    unconfined?: string;
	    lastInputs: Record<string, string>;
	}
	export interface PromptTool {
	    name: string;
	    description: string;
	    parameters: unknown;
	}
	export interface Prompt {
	    ranWith: workflow.RanWith;
	    system: string;
	    message: string;
	    tools: PromptTool[];
	    tokens: number;
	    missing: string[];
	}
	
	export interface Provider {
	    name: string;
	    kind: string;
	    url: string;
	    keyEnv?: string;
	    hasKey?: boolean;
	    concurrency?: number;
	    models?: llm.ModelInfo[];
	    overrides?: llm.ModelInfo[];
	    usedBy?: string[];
	}
	export interface ProviderForm {
	    provider: Provider;
	    key?: string;
	    defaultModel?: string;
	    new?: boolean;
	}
	export interface RoleUsage {
	    role: string;
	    model: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	}
	export interface Report {
	    id: string;
	    workflow: string;
	    workflowId?: string;
	    title?: string;
	    status: string;
	    trigger: string;
	    via?: string;
	    resumedFrom?: string;
	    continuedAs?: string;
	    startedAt: string;
	    endedAt: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	    error?: workflow.Failure;
	    failedStep?: string;
	    undeletable?: string;
	    inputs: Record<string, unknown>;
	    output: unknown;
	    workspace: string;
	    files: string[];
	    roles: RoleUsage[];
	    steps: workflow.Step[];
	}
	export interface ResumePlan {
	    steps: PlannedStep[];
	    edited: boolean;
	    problems: workflow.Problem[];
	    limits: workflow.Limits;
	    spent: workflow.Usage;
	    costUsd?: number;
	    unconfined?: string;
	}
	export interface ResumeRequest {
	    run: string;
	    from?: string;
	    latest?: boolean;
	    file?: string;
	    limits?: Record<string, string>;
	    accept?: boolean;
	}
	export interface Retention {
	    days: number;
	    keepLast: number;
	}
	export interface Role {
	    name: string;
	    description?: string;
	    color?: string;
	    persona?: string;
	    model?: string;
	    fallback?: string;
	    effort?: string;
	    maxOutputTokens?: number;
	    tools?: string;
	    extraTools?: string[];
	    network?: boolean;
	    localAddresses?: boolean;
	    secretFiles?: boolean;
	    timeout?: string;
	    usedBy: string[];
	}
	
	export interface RoleChat {
	    id: string;
	    role: workflow.Role;
	    turns: string[];
	}
	export interface RoleReply {
	    text: string;
	    model: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	    stopped?: boolean;
	}
	
	export interface RunDetail {
	    id: string;
	    workflow: string;
	    workflowId?: string;
	    title?: string;
	    status: string;
	    trigger: string;
	    via?: string;
	    resumedFrom?: string;
	    continuedAs?: string;
	    startedAt: string;
	    endedAt: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	    error?: workflow.Failure;
	    failedStep?: string;
	    undeletable?: string;
	    inputs: Record<string, unknown>;
	    output: unknown;
	    workspace: string;
	    files: string[];
	    roles: RoleUsage[];
	}
	export interface RunQuery {
	    workflowId?: string;
	    status?: string;
	    before?: string;
	    limit?: number;
	}
	export interface RunSearch {
	    text?: string;
	    workflowId?: string;
	    status?: string;
	    trigger?: string;
	    noTrials?: boolean;
	    period: schedule.Period;
	}
	
	export interface Samples {
	    scope: Record<string, unknown>;
	}
	export interface Saved {
	    revision: number;
	    problems: workflow.Problem[];
	}
	export interface Slot {
	    at: string;
	    until: string;
	    count: number;
	    outcome: string;
	    late?: boolean;
	    reason?: string;
	    run?: string;
	    runStatus?: string;
	}
	export interface Schedule {
	    workflowId: string;
	    workflow: string;
	    node: string;
	    title?: string;
	    webhook: boolean;
	    enabled: boolean;
	    rule: schedule.Rule;
	    inputs: Record<string, string>;
	    workspace: string;
	    daily: workflow.Limits;
	    words: string;
	    next: string;
	    outdated: boolean;
	    removed: boolean;
	    publishedAt: string;
	    current?: RunSummary;
	    heldUp: boolean;
	    recent: Slot[];
	}
	export interface ScheduleForm {
	    workflow: string;
	    node: string;
	    rule: schedule.Rule;
	    inputs: Record<string, string>;
	    workspace: string;
	    daily: workflow.Limits;
	    enabled: boolean;
	    accept?: boolean;
	}
	export interface ScheduleHistory {
	    slots: Slot[];
	    today: workflow.Usage;
	    todayUsd: number;
	}
	export interface SchedulePreview {
	    words: string;
	    next: string[];
	}
	export interface Search {
	    kind: string;
	    url?: string;
	    key?: string;
	    hasKey?: boolean;
	}
	export interface Secret {
	    name: string;
	    usedBy: string[];
	}
	
	export interface Source {
	    text: string;
	    document?: workflow.Document;
	    problems: workflow.Problem[];
	    lines: Record<string, number>;
	}
	export interface StartRequest {
	    workflow?: string;
	    file?: string;
	    inputs?: Record<string, string>;
	    workspace?: string;
	    accept?: boolean;
	}
	export interface StateEntry {
	    key: string;
	    value: unknown;
	}
	export interface StepAssurance {
	    path: string;
	    assurance: string;
	    checkedBy?: string;
	}
	export interface StepDetail {
	    path: string;
	    kind: string;
	    title?: string;
	    status: string;
	    output: unknown;
	    error?: workflow.Failure;
	    port?: string;
	    why?: string;
	    reused: boolean;
	    startedAt: string;
	    endedAt: string;
	    usage: workflow.Usage;
	    costUsd?: number;
	    assurance?: string;
	    checkedBy?: string;
	    ranWith?: workflow.RanWith;
	    rounds: workflow.Round[];
	    overridden: boolean;
	    disabled?: boolean;
	    pinned?: boolean;
	    keptFrom?: string;
	    phase?: string;
	    task?: workflow.Task;
	    log?: string;
	    file?: string;
	    answer?: workflow.Answer;
	    before?: string;
	    after?: string;
	    mixed?: boolean;
	    input?: unknown;
	    undone?: boolean;
	}
	export interface StorageUse {
	    bytes: number;
	    runs: number;
	    retention: Retention;
	    large: boolean;
	}
	
	export interface SwitchRequest {
	    workflow: string;
	    node?: string;
	    webhooks?: boolean;
	    on: boolean;
	    inputs?: Record<string, string>;
	    workspace?: string;
	    accept?: boolean;
	}
	export interface System {
	    dataFolder: string;
	    keyStore: string;
	    confined: boolean;
	    reason?: string;
	    fix?: string;
	}
	export interface TeamAttempt {
	    number: number;
	    member: string;
	    revoked: boolean;
	    card?: Card;
	}
	export interface TeamTask {
	    id: string;
	    title: string;
	    instructions: string;
	    assignee?: string;
	    dependsOn?: string[];
	    checks?: string[];
	    reviewer?: string;
	    criteria?: string[];
	    keepContext?: boolean;
	    followUp?: boolean;
	    state: string;
	    proposed?: boolean;
	    outcome?: string;
	    untold?: boolean;
	    status: string;
	    attempts: TeamAttempt[];
	}
	export interface TeamMember {
	    name: string;
	    role?: string;
	    persona?: string;
	    model: string;
	    effort?: string;
	    fork?: number;
	    proposed?: boolean;
	    color?: string;
	    tools: string;
	    status: string;
	    step?: string;
	    unread: number;
	    usage: workflow.Usage;
	    costUsd?: number;
	}
	export interface Team {
	    status: string;
	    members: TeamMember[];
	    tasks: TeamTask[];
	    mail: team.Mail[];
	    usage: workflow.Usage;
	    costUsd?: number;
	    roles: string[];
	    earlier: Record<string, string>;
	    led: boolean;
	    chat?: string;
	    disbanded: boolean;
	}
	
	
	
	export interface Template {
	    id: string;
	    document?: workflow.Document;
	}
	export interface TemplateNeed {
	    template: string;
	    kind: string;
	    name?: string;
	    lack?: workflow.Problem;
	}
	export interface ToolServer {
	    name: string;
	    command?: string;
	    args?: string[];
	    env?: Record<string, string>;
	    url?: string;
	    headers?: Record<string, string>;
	    tools?: tools.MCPTool[];
	    usedBy?: string[];
	}
	export interface Transcript {
	    lines: Line[];
	    streams: Stream[];
	}
	export interface TrialOutputs {
	    nodes: NodeOutput[];
	    latest?: RunSummary;
	}
	export interface TrialStep {
	    node: string;
	    fate: string;
	    why?: string;
	    stale?: boolean;
	    pays?: boolean;
	    writes?: boolean;
	    sends?: boolean;
	    repeats?: boolean;
	    rounds?: number;
	    usage: workflow.Usage;
	    costUsd?: number;
	}
	export interface TrialPlan {
	    preflight: Preflight;
	    steps: TrialStep[];
	    inputProblems: workflow.Problem[];
	    atOnce: boolean;
	}
	export interface TrialRequest {
	    workflow: string;
	    node: string;
	    mode: string;
	    inputs?: Record<string, string>;
	    accept?: boolean;
	}
	
	export interface UndecidedBranch {
	    run: string;
	    workflow: string;
	    title: string;
	    state: string;
	    name: string;
	    repository: string;
	}
	export interface Version {
	    revision: number;
	    at: string;
	    keptBefore?: string;
	    name?: string;
	}
	export interface Workflow {
	    id: string;
	    revision: number;
	    document?: workflow.Document;
	    workspace: string;
	}
	export interface WorkflowSummary {
	    id: string;
	    name: string;
	    description: string;
	    inputs: workflow.Input[];
	    nodes: number;
	    roles: string[];
	    calledBy: string[];
	    updatedAt: string;
	    lastRun?: RunSummary;
	}

}

export namespace team {
	
	export interface Mail {
	    id: string;
	    from: string;
	    to: string;
	    text: string;
	    at: string;
	    read: boolean;
	}
	export interface Member {
	    name: string;
	    role?: string;
	    persona?: string;
	    model: string;
	    effort?: string;
	    fork?: number;
	    proposed?: boolean;
	}
	export interface Task {
	    id: string;
	    title: string;
	    instructions: string;
	    assignee?: string;
	    dependsOn?: string[];
	    checks?: string[];
	    reviewer?: string;
	    criteria?: string[];
	    keepContext?: boolean;
	    followUp?: boolean;
	    state: string;
	    proposed?: boolean;
	    outcome?: string;
	    untold?: boolean;
	}
	export interface Plan {
	    members: Member[];
	    tasks: Task[];
	}

}

export namespace textdiff {
	
	export interface Line {
	    kind: string;
	    pieces: string[];
	}
	export interface Diff {
	    lines: Line[];
	    cut?: boolean;
	}

}

export namespace timeline {
	
	export interface Bar {
	    path: string;
	    title?: string;
	    status: string;
	    from: number;
	    to: number;
	    critical?: boolean;
	}
	export interface Lane {
	    agents: boolean;
	    role: string;
	    bars: Bar[];
	}
	export interface StepAtWork {
	    path: string;
	    title?: string;
	    phase: string;
	}
	export interface RoleProgress {
	    role: string;
	    color?: string;
	    done: number;
	    stopped: number;
	    running: number;
	    waiting: number;
	    ahead: number;
	    sentBack: number;
	    reviews: number;
	    atWork: StepAtWork[];
	}
	
	export interface Timeline {
	    lanes: Lane[];
	    span: number;
	    atOnce: number;
	}

}

export namespace tools {
	
	export interface MCPTool {
	    name: string;
	    description: string;
	}

}

export namespace usage {
	
	export interface Query {
	    period: schedule.Period;
	    workflowId?: string;
	}
	export interface Row {
	    name: string;
	    assistant?: boolean;
	    usage: workflow.Usage;
	    knownUsd: number;
	    unpriced: number;
	    judged: number;
	    passed: number;
	}
	export interface Report {
	    total: Row;
	    days: Row[];
	    workflows: Row[];
	    roles: Row[];
	    models: Row[];
	}

}

export namespace workflow {
	
	export interface Answer {
	    topic: string;
	    action: string;
	    note?: string;
	    value?: unknown;
	}
	export interface CheckResult {
	    run: string;
	    exitCode: number;
	    passed: boolean;
	    tests: number;
	    failedTests: number;
	    output: string;
	    durationMs: number;
	    minTests?: number;
	    timedOut?: boolean;
	    hash?: string;
	}
	export interface Task {
	    assignee: string;
	    attempt: number;
	    reviewer?: string;
	    criteria?: string[];
	}
	export interface Finding {
	    id?: string;
	    severity: string;
	    criterion: string;
	    evidence: string;
	    detect?: string;
	    passWhen?: string;
	    source?: string;
	    state?: string;
	    detected?: CheckResult;
	    retested?: CheckResult;
	}
	export interface Round {
	    verdict: string;
	    summary?: string;
	    findings: Finding[];
	    checks: CheckResult[];
	    reviewer?: RanWith;
	    note?: string;
	    before?: string;
	    after?: string;
	}
	export interface RanWith {
	    role: string;
	    model: string;
	    effort: string;
	    maxOutputTokens: number;
	    persona: string;
	    tools?: string;
	    color?: string;
	}
	export interface Detail {
	    ranWith?: RanWith;
	    rounds: Round[];
	    overridden: boolean;
	    disabled?: boolean;
	    pinned?: boolean;
	    keptFrom?: string;
	    phase?: string;
	    task?: Task;
	    log?: string;
	    file?: string;
	    answer?: Answer;
	    before?: string;
	    after?: string;
	    mixed?: boolean;
	}
	export interface Position {
	    x: number;
	    y: number;
	}
	export interface Node {
	    id: string;
	    kind: string;
	    title?: string;
	    dependsOn?: string[];
	    disabled?: boolean;
	    timeout?: string;
	    onError?: string;
	    position?: Position;
	    body?: Node[];
	}
	export interface Limits {
	    rework?: number;
	    tokens?: number;
	    costUsd?: number;
	    calls?: number;
	    time?: string;
	}
	export interface Role {
	    name: string;
	    description?: string;
	    color?: string;
	    persona?: string;
	    model?: string;
	    fallback?: string;
	    effort?: string;
	    maxOutputTokens?: number;
	    tools?: string;
	    extraTools?: string[];
	    network?: boolean;
	    localAddresses?: boolean;
	    secretFiles?: boolean;
	    timeout?: string;
	}
	export interface Input {
	    name: string;
	    description?: string;
	    type?: string;
	    default?: unknown;
	}
	export interface Document {
	    troupe: number;
	    name: string;
	    description?: string;
	    inputs?: Input[];
	    roles?: Role[];
	    limits?: Limits;
	    maxRetries?: number;
	    isolation?: string;
	    nodes: Node[];
	}
	export interface Failure {
	    kind: string;
	    message: string;
	}
	
	export interface Making {
	    at: string;
	    definition: string;
	    basis: string;
	}
	export interface Given {
	    output: unknown;
	    port?: string;
	    detail: Detail;
	    making: Making;
	}
	
	
	
	
	
	export interface Problem {
	    node?: string;
	    field?: string;
	    line?: number;
	    message: string;
	    fix?: string;
	}
	
	
	
	export interface Trial {
	    given: Record<string, Given>;
	}
	export interface Snapshot {
	    document?: Document;
	    called: Document[];
	    defaultModel: string;
	    trial?: Trial;
	}
	export interface Usage {
	    input: number;
	    cacheRead: number;
	    cacheWrite: number;
	    output: number;
	    calls: number;
	}
	export interface Step {
	    path: string;
	    kind: string;
	    title?: string;
	    status: string;
	    output: unknown;
	    error?: Failure;
	    port?: string;
	    why?: string;
	    reused: boolean;
	    startedAt: string;
	    endedAt: string;
	    usage: Usage;
	    costUsd?: number;
	    assurance?: string;
	    checkedBy?: string;
	    ranWith?: RanWith;
	    rounds: Round[];
	    overridden: boolean;
	    disabled?: boolean;
	    pinned?: boolean;
	    keptFrom?: string;
	    phase?: string;
	    task?: Task;
	    log?: string;
	    file?: string;
	    answer?: Answer;
	    before?: string;
	    after?: string;
	    mixed?: boolean;
	}
	
	

}

export namespace workspace {
	
	export interface Change {
	    path: string;
	    status: string;
	    added: number;
	    removed: number;
	    binary: boolean;
	    patch: string;
	    truncated: boolean;
	}
	export interface Unmerged {
	    step: string;
	    folder: string;
	    branch: string;
	    changes: Change[];
	}

}


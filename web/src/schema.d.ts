// Made from openapi.json by `npm run types`. Do not edit.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @enum {string} */
        Action: "confirm" | "reject" | "flake" | "mute" | "unmute" | "clear";
        Area: {
            description: string;
            name: string;
            rules: components["schemas"]["AreaRule"][];
        };
        AreaDetail: components["schemas"]["Area"] & {
            functions: components["schemas"]["FunctionHistory"][];
            incidents: components["schemas"]["Incident"][];
            pulls: components["schemas"]["AreaPull"][];
        };
        AreaPull: components["schemas"]["Change"] & {
            touches: components["schemas"]["AreaTouch"][];
        };
        AreaRule: {
            functions: string[];
            paths: string[];
        };
        AreaTouch: {
            area: string;
            function: string | null;
            path: string;
        };
        Bisection: {
            bad: components["schemas"]["Hash"] | null;
            budget: components["schemas"]["Budget"] | null;
            can_start: boolean;
            command: string | null;
            good: components["schemas"]["Hash"] | null;
            note: components["schemas"]["Sentence"] | null;
            probes: components["schemas"]["Probe"][];
            runner: string | null;
            runs_left: number | null;
            started_at: components["schemas"]["Time"] | null;
            /** @enum {string} */
            state: "none" | "running" | "settled" | "unneeded" | "stopped" | "exhausted" | "failed";
        };
        /** @description What became of the blames that got a comment */
        BlameRecord: {
            blames: number;
            confirmed: number;
            confirmed_by: components["schemas"]["Confirmations"];
            retracted: number;
            unsettled: number;
        };
        Bot: {
            github: components["schemas"]["GitHubStatus"] | null;
            hourly_cap: number;
            paused: components["schemas"]["Pause"] | null;
            posting: boolean;
            problems: components["schemas"]["Post"][];
            sent_last_hour: number;
            unsent: number;
            waiting_for: {
                [key: string]: number;
            };
        };
        Budget: {
            daily: number;
            left: number;
        };
        Build: {
            branch: string | null;
            builder: string;
            finished_at: components["schemas"]["Time"];
            number: number;
            /** @enum {string} */
            placement: "queued" | "placed" | "waiting" | "other-branch" | "no-revision" | "probe";
            properties: {
                [key: string]: unknown;
            };
            result: components["schemas"]["Result"];
            revision: string | null;
            started_at: components["schemas"]["Time"] | null;
            steps: components["schemas"]["Step"][];
            tags: string[];
            url: string | null;
            worker: string | null;
        };
        BuildDetail: components["schemas"]["Build"] & {
            failure_count: number;
            failures: components["schemas"]["JudgedFailure"][];
            incidents: components["schemas"]["Incident"][];
        };
        BuildKey: {
            builder: string;
            number: number;
        };
        BuildbotStatus: {
            backfilling: boolean;
            error: string | null;
            last_poll: components["schemas"]["Time"] | null;
            url: string;
        };
        /** @description `recent` comes when it is asked for */
        Builder: {
            build_count: number;
            failed_build_count: number;
            last_build: components["schemas"]["Build"] | null;
            name: string;
            recent?: components["schemas"]["Mark"][];
            tags: string[];
        };
        BuilderDetail: components["schemas"]["Builder"] & {
            builds: components["schemas"]["Build"][];
            health: components["schemas"]["Health"];
            incidents: components["schemas"]["Incident"][];
        };
        BuilderHistory: {
            period_seconds: number;
            periods: components["schemas"]["HealthPeriod"][];
        };
        /** @description `builds` and `rate` come with a flake */
        BuilderShare: {
            builder: string;
            builds?: number;
            failing_builds: number;
            first_number: number;
            rate?: number;
            url: string | null;
        };
        BuilderStanding: {
            build: number | null;
            name: string;
            standing: components["schemas"]["Standing"];
        };
        /** @enum {string} */
        Cause: "regression" | "unknown" | "infra" | "flaky" | "unrelated";
        Change: components["schemas"]["MergedChange"] | components["schemas"]["OpenPull"];
        /** @description One FileCheck error */
        Check: {
            actual: string | null;
            column: number | null;
            directive: string | null;
            expected: string | null;
            file: string | null;
            intruding: boolean;
            line: number | null;
            message: string | null;
            variables: string[];
        };
        /** @description The daemon's own clone. `progress` is git's last word on a fetch that is under way */
        CloneStatus: {
            branch: string;
            cloning: boolean;
            error: string | null;
            last_fetch: number | null;
            progress: string | null;
            url: string;
        };
        /** @description `body` is Markdown, and `url` is null until it is posted */
        Comment: {
            body: string;
            commit: components["schemas"]["Hash"];
            created_at: components["schemas"]["Time"];
            delivery: components["schemas"]["Delivery"];
            error: string | null;
            incident: number;
            pr: number | null;
            state: components["schemas"]["CommentState"];
            updated_at: components["schemas"]["Time"];
            url: string | null;
        };
        /** @enum {string} */
        CommentState: "blaming" | "resolved" | "retracted";
        Commit: {
            author: string;
            commit: components["schemas"]["Hash"];
            pr: number | null;
            time: components["schemas"]["Time"];
            title: string;
        };
        CommitDetail: components["schemas"]["Commit"] & components["schemas"]["Footprint"] & {
            /** @enum {string} */
            state: "merged" | "reverted";
        };
        Confirmations: {
            fix: number;
            person: number;
            revert: number;
        };
        /** @description The `cursor` of the next page; null on the last */
        Cursor: string | null;
        Decision: {
            action: components["schemas"]["Action"];
            author: string | null;
            commit: components["schemas"]["Hash"] | null;
            id: number;
            incident: number;
            note: string | null;
            time: components["schemas"]["Time"];
            until: components["schemas"]["Time"] | null;
        };
        /** @enum {string} */
        Delivery: "recorded" | "outside-pilot" | "queued" | "posted" | "dropped" | "expired" | "deleted";
        /** @description An OpenAPI 3.1 document */
        Description: {
            [key: string]: unknown;
        };
        /** @description The changed line that the evidence points at */
        DiffLine: {
            added: boolean;
            line: number;
            path: string;
            text: string;
        };
        Event: {
            /** @enum {string} */
            kind: "opened" | "spread" | "narrowed" | "judged" | "reverted" | "relanded" | "fixed" | "disabled" | "reopened" | "merged" | "split" | "decided";
            text: components["schemas"]["Sentence"];
            time: components["schemas"]["Time"];
        };
        /** @description One failed test, file or target in one build */
        Failure: {
            advice: string | null;
            cause: string | null;
            checks: components["schemas"]["Check"][];
            command: string | null;
            directive: string | null;
            excerpt: string | null;
            exit_code: number | null;
            file: string | null;
            key_line: string | null;
            kind: components["schemas"]["FailureKind"];
            line: number | null;
            log_line: number | null;
            pass: string | null;
            run_line: number | null;
            sanitizer: string | null;
            signature: string;
            silent: boolean;
            status: string | null;
            summary: components["schemas"]["Sentence"];
            symbols: string[];
            target: string | null;
            test: string | null;
        };
        /** @enum {string} */
        FailureKind: "filecheck" | "verify" | "crash" | "sanitizer" | "unittest" | "test" | "timeout" | "xpass" | "unresolved" | "compile" | "link" | "tablegen" | "configure" | "docs" | "infra";
        FileChange: {
            functions: string[] | null;
            path: string;
            /** @enum {string} */
            status: "added" | "modified" | "deleted";
        };
        /** @description `history` comes when `days` is given */
        Flake: components["schemas"]["Incident"] & {
            builds: number;
            failing_builds: number;
            history?: components["schemas"]["RatePeriod"][];
            name: string;
            rate: number;
        };
        /** @description What a commit or an open pull request changes, and how it has fared */
        Footprint: {
            area_touches: components["schemas"]["AreaTouch"][];
            areas: string[];
            builders: components["schemas"]["BuilderStanding"][];
            file_count: number;
            files: components["schemas"]["FileChange"][];
            incidents: components["schemas"]["Incident"][];
            revert: components["schemas"]["Commit"] | null;
        };
        FunctionHistory: {
            history: components["schemas"]["Change"][];
            merged_count: number;
            name: string;
            open_count: number;
            paths: string[];
        };
        GitHubStatus: {
            error: string | null;
            held_until: components["schemas"]["Time"] | null;
            last_error: components["schemas"]["LastError"] | null;
            last_poll: components["schemas"]["Time"] | null;
            open_pulls: number;
            quota: components["schemas"]["Quota"] | null;
            repo: string;
            unread_pulls: number;
        };
        /** @description Commits are newest first, and may skip positions */
        Grid: {
            builder_count: number;
            builders: components["schemas"]["GridBuilder"][];
            commits: components["schemas"]["GridCommit"][];
        };
        /** @description A failing builder's range is the positions after `after`, through `through`. `left` is how many commits it shares with all builders before it */
        GridBuilder: {
            after: number | null;
            builds: components["schemas"]["Mark"][];
            failing: boolean;
            left: number | null;
            name: string;
            through: number | null;
        };
        /** @description `probability` is null beyond the ranked suspects, and at most that of the last */
        GridCommit: components["schemas"]["Commit"] & {
            in_range: boolean;
            position: number;
            probability: number | null;
        };
        /** @description A commit's full hash */
        Hash: string;
        /** @description Over the 7 days up to the lab's newest build */
        Health: {
            builds: number;
            commits_behind: number | null;
            failed_builds: number;
            flake_rate: number;
            flaky_builds: number;
            lag_seconds: number | null;
            machine_faults: number;
            stale_workers: string[];
        };
        HealthPeriod: {
            builds: number;
            failed_builds: number;
            flaky_builds: number;
            lag_seconds: number | null;
            machine_faults: number;
            start: components["schemas"]["Time"];
        };
        /** @description All failures with one cause. `recent` comes when it is asked for */
        Incident: {
            builders: string[];
            by_builder: components["schemas"]["BuilderShare"][];
            configuration: components["schemas"]["Sentence"] | null;
            failure: components["schemas"]["Failure"];
            finding_count: number;
            first_seen: components["schemas"]["Time"];
            fix: components["schemas"]["Commit"] | null;
            id: number;
            last_seen: components["schemas"]["Time"];
            muted_until: components["schemas"]["Time"] | null;
            passing_builders: string[];
            recent?: components["schemas"]["Strip"];
            reland: components["schemas"]["Commit"] | null;
            revert: components["schemas"]["Commit"] | null;
            state: components["schemas"]["IncidentState"];
            verdict: components["schemas"]["Verdict"];
        };
        IncidentDetail: components["schemas"]["Incident"] & {
            bisection: components["schemas"]["Bisection"];
            builds: components["schemas"]["Build"][];
            comment: components["schemas"]["Comment"] | null;
            decisions: components["schemas"]["Decision"][];
            failures: components["schemas"]["JudgedFailure"][];
            timeline: components["schemas"]["Event"][];
        };
        /** @enum {string} */
        IncidentState: "open" | "reverted" | "fixed" | "disabled" | "quiet";
        JudgedFailure: components["schemas"]["Failure"] & {
            incident: number | null;
            step: string;
            verdict: components["schemas"]["Verdict"];
        };
        LastError: {
            message: string;
            time: components["schemas"]["Time"];
        };
        /** @description A pull request that touches an area of the failure. It is not blame */
        Link: {
            area: string;
            pr: number;
            /** @enum {string} */
            relation: "suspect" | "in-range" | "recent" | "open";
            title: string;
            via: string;
        };
        /** @description A failure in brief, with its place in a log */
        ListedFailure: {
            builder: string;
            incident: number | null;
            kind: components["schemas"]["FailureKind"];
            log_line: number | null;
            name: string;
            number: number;
            signature: string;
            step: string;
            summary: components["schemas"]["Sentence"];
        };
        /** @description `text` is the first 4,000 bytes; `offset` and `bytes` place the whole line */
        LogLine: {
            bytes: number;
            clipped: boolean;
            line: number;
            offset: number;
            text: string;
        };
        LogLines: {
            items: components["schemas"]["LogLine"][];
            line_count: number;
            next: components["schemas"]["Cursor"];
        };
        LogMatch: {
            line: number;
        };
        /** @description A build as one cell. For an incident, `failed` means that the build showed it */
        Mark: {
            commit: components["schemas"]["Hash"] | null;
            finished_at: components["schemas"]["Time"];
            number: number;
            outcome: components["schemas"]["Outcome"];
        };
        MergedChange: components["schemas"]["Commit"] & {
            reland: components["schemas"]["Commit"] | null;
            revert: components["schemas"]["Commit"] | null;
            /** @enum {string} */
            state: "merged" | "reverted";
        };
        MergedPullDetail: components["schemas"]["CommitDetail"] & {
            number: number;
        };
        NewBuild: {
            branch?: string | null;
            builder: string;
            finished_at: number;
            number: number;
            properties?: {
                [key: string]: unknown;
            };
            result: components["schemas"]["Result"];
            revision?: string | null;
            started_at?: number | null;
            steps?: components["schemas"]["NewStep"][];
            tags?: string[];
            url?: string | null;
            worker?: string | null;
        };
        /** @description `commit` is for `confirm` and `reject`, and `until` for `mute` */
        NewDecision: {
            action: components["schemas"]["Action"];
            author?: string;
            commit?: string;
            note?: string;
            /** @description Unix seconds, or YYYY-MM-DD */
            until?: number | string;
        };
        NewLog: {
            log: string;
        };
        NewPause: {
            reason?: string;
        };
        NewStep: {
            log?: string | null;
            name: string;
            result: components["schemas"]["Result"];
        };
        /** @description Takes `commit`, or `good` and `bad` */
        NewTriage: {
            bad?: string;
            commit?: string;
            good?: string;
            log: string;
        };
        OpenPull: {
            author: string | null;
            base: string;
            commit: null;
            draft: boolean;
            head: string;
            pr: number;
            /** @enum {string} */
            state: "open";
            time: components["schemas"]["Time"];
            title: string;
            url: string | null;
        };
        OpenPullDetail: components["schemas"]["OpenPull"] & components["schemas"]["Footprint"] & {
            files_current: boolean;
            number: number;
        };
        /** @enum {string} */
        Outcome: "passed" | "failed" | "failed-otherwise" | "interrupted";
        /** @description `build` and `pull` are the report's, if they are known here, and `incidents` have shown the same failures */
        ParsedLog: {
            build: components["schemas"]["BuildKey"] | null;
            failures: components["schemas"]["Failure"][];
            flaky_passes: string[];
            incidents: components["schemas"]["Incident"][];
            pull: components["schemas"]["PullTitle"] | null;
            report: components["schemas"]["Report"] | null;
            truncated: boolean;
        };
        Pause: {
            reason: string | null;
            since: components["schemas"]["Time"];
        };
        /** @description A text on its way to GitHub */
        Post: {
            attempts: number;
            commit: string;
            delivery: components["schemas"]["Delivery"];
            error: string | null;
            /** @enum {string} */
            kind: "retraction" | "comment" | "clearance";
            next_try: components["schemas"]["Time"] | null;
            pr: number | null;
            url: string | null;
        };
        Probe: {
            asked_at: components["schemas"]["Time"];
            builder: string;
            commit: components["schemas"]["Hash"];
            number: number | null;
            result: ("good" | "bad" | "skip") | null;
            /** @enum {string} */
            state: "planned" | "waiting" | "running" | "built" | "done" | "cancelling" | "cancelled" | "lost";
            url: string | null;
        };
        /** @description RFC 9457. `detail` names the cause */
        Problem: {
            detail: string;
            status: number;
            title: string;
            type: string;
        };
        PullDetail: components["schemas"]["MergedPullDetail"] | components["schemas"]["OpenPullDetail"];
        PullTitle: {
            pr: number;
            title: string;
        };
        Quota: {
            limit: number;
            remaining: number;
            reset: number;
        };
        RatePeriod: {
            builds: number;
            failing_builds: number;
            start: components["schemas"]["Time"];
        };
        /** @description `created` is false if the builder already had that number */
        Receipt: components["schemas"]["BuildKey"] & {
            created: boolean;
        };
        /** @description Commands for a POSIX shell at the top of a checkout */
        Remedy: {
            checked_against: components["schemas"]["Hash"] | null;
            reproduce: string | null;
            revert: string | null;
            /** @enum {string} */
            revert_check: "unchecked" | "clean" | "reverted" | "tangled";
            revert_note: components["schemas"]["Sentence"] | null;
            reverts: components["schemas"]["Commit"][];
            update: string | null;
        };
        Reply: components["schemas"]["Post"] & {
            body: string;
        };
        /** @description The envelope of a pasted bot comment or mail */
        Report: {
            builder: string | null;
            pr: number | null;
            step: string | null;
            title: string | null;
            url: string | null;
            worker: string | null;
        };
        /** @enum {string} */
        Result: "success" | "warnings" | "failure" | "skipped" | "exception" | "retry" | "cancelled";
        /** @description `commit`, `pull` and `build` are exact matches. The lists hold up to 20 that contain `text` */
        Search: {
            areas: string[];
            build: components["schemas"]["BuildKey"] | null;
            builders: string[];
            commit: components["schemas"]["Commit"] | null;
            commits: components["schemas"]["Commit"][];
            incidents: components["schemas"]["Incident"][];
            pull: components["schemas"]["PullTitle"] | null;
            /** @enum {string} */
            read_as: "commit" | "pull" | "build" | "text";
            text: string | null;
        };
        /** @description Plain text, with whatever comes from a log or a commit in Markdown code spans */
        Sentence: string;
        /** @enum {string} */
        Standing: "failed-because-of-it" | "undecided" | "failed-for-another-reason" | "not-built" | "reverted-before-built" | "passed";
        /** @description `pending` is 0 only when every accepted build's verdicts and comments can be read */
        Status: {
            bot: components["schemas"]["Bot"];
            buildbot: components["schemas"]["BuildbotStatus"] | null;
            builds: number;
            clone: components["schemas"]["CloneStatus"] | null;
            error: string | null;
            pending: number;
            record: components["schemas"]["BlameRecord"];
            repo_url: string | null;
            sample: boolean;
            set_aside: string[];
            tip: components["schemas"]["Commit"] | null;
            version: string;
            waiting: number;
        };
        Step: {
            log_bytes: number;
            log_expired: boolean;
            name: string;
            result: components["schemas"]["Result"];
            truncated: boolean;
        };
        /** @description The newest builds of the builder that has shown the incident most, oldest first */
        Strip: {
            builder: string;
            builds: components["schemas"]["Mark"][];
        };
        Suspect: {
            areas: string[];
            author: string;
            commit: components["schemas"]["Hash"];
            diff: components["schemas"]["DiffLine"] | null;
            evidence: components["schemas"]["Sentence"][];
            pr: number | null;
            probability: number;
            title: string;
        };
        /** @description Unix seconds */
        Time: number;
        Triage: {
            failures: components["schemas"]["TriagedFailure"][];
            flaky_passes: string[];
            report: components["schemas"]["Report"] | null;
            truncated: boolean;
            verdict: components["schemas"]["Verdict"];
        };
        TriagedFailure: components["schemas"]["Failure"] & {
            verdict: components["schemas"]["Verdict"];
        };
        Verdict: {
            advice: components["schemas"]["Sentence"] | null;
            bad: components["schemas"]["Hash"] | null;
            cause: components["schemas"]["Cause"];
            confidence: number;
            conflict: components["schemas"]["Commit"] | null;
            exposed: boolean;
            good: components["schemas"]["Hash"] | null;
            links: components["schemas"]["Link"][];
            range_size: number;
            reason: components["schemas"]["Sentence"];
            remedy: components["schemas"]["Remedy"];
            suspects: components["schemas"]["Suspect"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;

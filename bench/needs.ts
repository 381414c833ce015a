// Needs, each with the plugins of the official marketplace that would meet it. They are
// model-labelled, from the plugins' names alone, and were written before the search was.
export const NEEDS: readonly (readonly [need: string, right: string])[] = [
  [
    'review my pull request before I merge it',
    'code-review pr-review-toolkit coderabbit greptile qodo',
  ],
  ['take card payments on my website', 'stripe paypal sumup mercadopago airwallex-dev'],
  ['turn a design mockup into code', 'figma superdesign frontend-design'],
  [
    'find out why production is throwing errors',
    'sentry sentry-cli datadog honeycomb newrelic logfire logrocket dash0 posthog',
  ],
  [
    'scan my code for security vulnerabilities',
    'semgrep aikido security-guidance sonarqube stackhawk-hawkscan nightvision 42crunch-api-security-testing',
  ],
  [
    'write end-to-end tests that click through the browser',
    'playwright chrome-devtools-mcp browser-use',
  ],
  ['deploy my Next.js app', 'vercel netlify-skills railway render cloudflare deploy-on-aws'],
  [
    'scrape product prices from a website',
    'firecrawl brightdata-plugin zyte-web-data nimble tavily',
  ],
  ['add login and single sign-on to my app', 'auth0 workos duende-skills'],
  ['keep track of tickets for my sprint', 'linear atlassian asana atlassian-twg-cli'],
  ['send text messages to customers', 'twilio-developer-kit'],
  ['manage cloud infrastructure as code', 'terraform aws-core deploy-on-aws'],
  ['store embeddings for semantic search', 'pinecone qdrant-skills zilliz'],
  ['fine-tune a language model', 'huggingface-skills sagemaker-ai togetherai-skills'],
  ['build an MCP server', 'mcp-server-dev mcp-apps'],
  ['look up current documentation for a library', 'context7 microsoft-docs'],
  ['my airflow dag keeps failing', 'astronomer-data-agents data-engineering data'],
  ['ship a mobile app with React Native', 'expo'],
  ['who is on call for this incident', 'pagerduty rootly'],
  [
    'roll out a feature behind a flag and run an A/B test',
    'growthbook confidence posthog amplitude',
  ],
  ['this function is too complicated, clean it up', 'code-simplifier'],
  ['type checking for python', 'pyright-lsp'],
  ['send transactional emails', 'resend twilio-developer-kit'],
  ['the CI build is red', 'buildkite teamcity-cli gitlab mergify github'],
  ['migrate an old COBOL system', 'code-modernization aws-transform'],
]
